// Encodes deep EXR files, a row at a time. It is in the module.
#include "io/image/exr_attributes.h"
#include "io/image/module_errors.hpp"

#include <ImfChannelList.h>
#include <ImfDeepFrameBuffer.h>
#include <ImfDeepScanLineOutputFile.h>
#include <ImfFloatAttribute.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <vector>

namespace
{

constexpr std::array<const char *, 6> channel_names = {"R", "G", "B", "A", "Z", "ZBack"};

// The depths come last, and need more than a half's precision.
struct Sample {
    std::array<half, 4> rgba;
    std::array<float, 2> depths;
};

Imf::PixelType type_of(size_t channel)
{
    return channel < 4 ? Imf::HALF : Imf::FLOAT;
}

Imf::Header header_of(const wick_deep_picture &picture, const wk_exr_attributes *shot)
{
    Imf::Header header(picture.width, picture.height);
    header.setType(Imf::DEEPSCANLINE);
    header.compression() = Imf::ZIPS_COMPRESSION;
    for (size_t channel = 0; channel < channel_names.size(); channel++) {
        header.channels().insert(channel_names[channel], Imf::Channel(type_of(channel)));
    }
    if (shot != nullptr) {
        const float *xy = shot->chromaticities;
        Imf::addChromaticities(header, {{xy[0], xy[1]}, {xy[2], xy[3]}, {xy[4], xy[5]}, {xy[6], xy[7]}});
        Imf::addWorldToCamera(header, Imath::M44f(shot->world_to_camera));
        Imf::addWorldToNDC(header, Imath::M44f(shot->world_to_ndc));
        Imf::addFramesPerSecond(header, {shot->rate[0], shot->rate[1]});
        for (const wk_exr_number &number : shot->numbers) {
            if (number.value != 0) {
                header.insert(number.name, Imf::FloatAttribute(number.value));
            }
        }
    }
    return header;
}

Sample narrowed(const wick_deep_sample &given)
{
    Sample sample = {{}, {given.front, given.back}};
    std::transform(given.rgba, given.rgba + 4, sample.rgba.begin(),
                   [](float value) { return half(std::clamp(value, -65504.0f, 65504.0f)); });
    return sample;
}

void write_row(Imf::DeepScanLineOutputFile &file, const wick_deep_picture &picture, const int64_t *starts)
{
    const auto width = static_cast<size_t>(picture.width);
    std::vector<Sample> samples(static_cast<size_t>(starts[width] - *starts) + 1);
    std::transform(picture.samples + *starts, picture.samples + starts[width], samples.begin(), narrowed);
    std::vector<unsigned> counts(width);
    std::vector<void *> places(channel_names.size() * width);
    Imf::DeepFrameBuffer row;
    row.insertSampleCountSlice(Imf::Slice(Imf::UINT, reinterpret_cast<char *>(counts.data()), sizeof(unsigned), 0));
    for (size_t channel = 0; channel < channel_names.size(); channel++) {
        for (size_t x = 0; x < width; x++) {
            Sample &first = samples[static_cast<size_t>(starts[x] - *starts)];
            counts[x] = static_cast<unsigned>(starts[x + 1] - starts[x]);
            places[channel * width + x] =
                channel < 4 ? static_cast<void *>(&first.rgba[channel]) : &first.depths[channel - 4];
        }
        row.insert(channel_names[channel],
                   Imf::DeepSlice(type_of(channel), reinterpret_cast<char *>(&places[channel * width]), sizeof(void *),
                                  0, sizeof(Sample)));
    }
    file.setFrameBuffer(row);
    file.writePixels(1);
}

} // namespace

wick_status wk_encode_deep_exr(const char *path, const wick_deep_picture *picture, const wk_exr_attributes *attributes,
                               wick_error *error)
{
    return wk_catching(WICK_FAILED, error, [&] {
        std::ofstream bytes(std::filesystem::u8path(path), std::ios::binary);
        {
            Imf::StdOFStream stream(bytes, "the file");
            Imf::DeepScanLineOutputFile file(stream, header_of(*picture, attributes), 0);
            for (ptrdiff_t y = 0; y < picture->height; y++) {
                write_row(file, *picture, picture->starts + y * picture->width);
            }
        }
        // The library keeps quiet if its last write fails.
        bytes.close();
        if (bytes.fail()) {
            throw std::runtime_error(std::strerror(errno));
        }
    });
}
