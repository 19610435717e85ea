// Reads pictures with stb_image and OpenEXR, where there is no OpenImageIO.
#include "io/image/module_errors.hpp"
#include "io/image/raster.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <stb_image.h>
#include <string>
#include <vector>

namespace
{

void check_size(int64_t width, int64_t height)
{
    if (std::max(width, height) > WICK_MOST_PICTURE_SIDE) {
        throw std::runtime_error("it is over the limit of " + std::to_string(WICK_MOST_PICTURE_SIDE) +
                                 " pixels a side; scale it down");
    }
}

void read_exr(std::ifstream &bytes, wk_raster &raster)
{
    Imf::StdIFStream stream(bytes, "the file");
    Imf::InputFile file(stream, 0);
    const Imf::Header &header = file.header();
    const Imath::Box2i data = header.dataWindow();
    const Imath::Box2i display = header.displayWindow();
    check_size(std::max(data.size().x, display.size().x) + 1LL, std::max(data.size().y, display.size().y) + 1LL);
    const bool is_grey = header.channels().findChannel("R") == nullptr;
    if (is_grey && (header.channels().findChannel("Y") == nullptr || header.channels().findChannel("RY") != nullptr)) {
        throw std::runtime_error("on Windows an EXR file needs the channels R, G and B, or Y alone");
    }
    raster = {display.size().x + 1,
              display.size().y + 1,
              data.min.x - display.min.x,
              data.min.y - display.min.y,
              data.size().x + 1,
              data.size().y + 1,
              nullptr,
              4,
              4,
              {0, is_grey ? 0 : 1, is_grey ? 0 : 2, 3},
              true,
              0,
              1,
              {},
              !Imf::hasChromaticities(header)};
    if (!raster.in_working_space) {
        const Imf::Chromaticities &own = Imf::chromaticities(header);
        const std::array<float, 8> numbers = {own.red.x,  own.red.y,  own.green.x, own.green.y,
                                              own.blue.x, own.blue.y, own.white.x, own.white.y};
        std::copy(numbers.begin(), numbers.end(), raster.chromaticities);
    }
    const size_t pixel = 4 * sizeof(float);
    raster.samples = calloc(static_cast<size_t>(raster.columns) * static_cast<size_t>(raster.rows), pixel);
    if (raster.samples == nullptr) {
        throw std::bad_alloc();
    }
    Imf::FrameBuffer buffer;
    const std::array<const char *, 4> names = {is_grey ? "Y" : "R", "G", "B", "A"};
    for (size_t channel = 0; channel < names.size(); channel++) {
        buffer.insert(names.at(channel), Imf::Slice::Make(Imf::FLOAT, static_cast<float *>(raster.samples) + channel,
                                                          data, pixel, 0, 1, 1, channel == 3 ? 1 : 0));
    }
    file.setFrameBuffer(buffer);
    file.readPixels(data.min.y, data.max.y);
}

void read_other(std::ifstream &stream, wk_raster &raster)
{
    const std::vector<stbi_uc> bytes(std::istreambuf_iterator<char>(stream), {});
    const int size = static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX));
    int width = 0;
    int height = 0;
    int channels = 0;
    if (stbi_info_from_memory(bytes.data(), size, &width, &height, &channels) == 0) {
        throw std::runtime_error("on Windows, expected a PNG, JPEG, EXR, HDR or TGA picture");
    }
    check_size(width, height);
    const int depth = stbi_is_hdr_from_memory(bytes.data(), size) != 0      ? 4
                      : stbi_is_16_bit_from_memory(bytes.data(), size) != 0 ? 2
                                                                            : 1;
    void *samples =
        depth == 4   ? static_cast<void *>(stbi_loadf_from_memory(bytes.data(), size, &width, &height, &channels, 4))
        : depth == 2 ? static_cast<void *>(stbi_load_16_from_memory(bytes.data(), size, &width, &height, &channels, 4))
                     : stbi_load_from_memory(bytes.data(), size, &width, &height, &channels, 4);
    if (samples == nullptr) {
        throw std::runtime_error(std::string("it is damaged: ") + stbi_failure_reason());
    }
    raster = {width, height, 0, 0, width, height, samples, depth, 4, {0, 1, 2, 3}, false, 0, 1, {}, false};
}

} // namespace

wick_status wk_decode_raster(const char *path, wk_raster *raster, wick_error *error)
{
    return wk_catching(WICK_BAD_INPUT, error, [&] {
        std::ifstream stream(std::filesystem::u8path(path), std::ios::binary);
        stream.peek() == 0x76 ? read_exr(stream, *raster) : read_other(stream, *raster);
    });
}
