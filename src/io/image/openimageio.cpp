// Decodes pictures with OpenImageIO. It is in the module: the library and its 260 dependencies take tenths of a
// second to link, which a scene with no picture should not pay.
#include "io/image/module_errors.hpp"
#include "io/image/raster.h"

#include <OpenImageIO/imageio.h>
#include <OpenImageIO/strutil.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>

namespace
{

using Channels = std::array<int, 4>;

std::string last_error(const OIIO::ImageInput &input)
{
    const std::string all = input.geterror();
    return all.empty() ? "it is damaged" : all.substr(0, all.find('\n'));
}

// By content, and only among these: left to itself, the library would go on to offer the file to ffmpeg and DICOM. TGA
// has no signature, and so comes last.
OIIO::ImageInput::unique_ptr open_picture(const char *path)
{
    OIIO::ImageSpec config;
    config.attribute("oiio:UnassociatedAlpha", 1);
    for (const char *format : {"png", "jpeg", "openexr", "tiff", "webp", "hdr", "targa"}) {
        auto input = OIIO::ImageInput::create(format);
        if (input && input->valid_file(path)) {
            OIIO::ImageSpec spec;
            input->threads(1);
            if (!input->open(path, spec, config)) {
                throw std::runtime_error(last_error(*input));
            }
            return input;
        }
    }
    throw std::runtime_error("it is not a whole PNG, JPEG, EXR, HDR, TIFF, TGA or WebP picture");
}

bool is_format(const OIIO::ImageInput &input, const std::string &format)
{
    return format == input.format_name();
}

int find_channel(const OIIO::ImageSpec &spec, const std::string &layer, const std::string &word)
{
    for (int index = 0; index < spec.nchannels; index++) {
        const OIIO::string_view name = spec.channel_name(index);
        if (OIIO::Strutil::iequals(name, layer + word[0]) || OIIO::Strutil::iequals(name, layer + word)) {
            return index;
        }
    }
    return WK_NO_CHANNEL;
}

// `layer` is empty or ends in a dot.
std::optional<Channels> colour_of_layer(const OIIO::ImageSpec &spec, const std::string &layer)
{
    const Channels found = {find_channel(spec, layer, "red"), find_channel(spec, layer, "green"),
                            find_channel(spec, layer, "blue"), find_channel(spec, layer, "alpha")};
    if (std::max({found[0], found[1], found[2]}) != WK_NO_CHANNEL) {
        return found;
    }
    const int grey = layer.empty() && spec.nchannels == 1 ? 0 : spec.channelindex("Y");
    if (layer.empty() && grey != WK_NO_CHANNEL) {
        return Channels{grey, grey, grey, found[3]};
    }
    return std::nullopt;
}

// How likely a layer is to be the picture itself. Blender's is "ViewLayer.Combined".
int rank_of_layer(const std::string &layer)
{
    if (layer.empty()) {
        return 3;
    }
    const auto names = {"combined.", "beauty.", "rgba.", "rgb."};
    const auto fits = [&](const char *name) { return OIIO::Strutil::iends_with(layer, name); };
    return std::any_of(names.begin(), names.end(), fits) ? 2 : 1;
}

// Finds the picture among an EXR's parts and layers, and moves to its part.
Channels choose_layer(OIIO::ImageInput &input)
{
    Channels best{};
    int best_part = 0;
    int best_rank = -1;
    for (int part = 0; input.seek_subimage(part, 0); part++) {
        const OIIO::ImageSpec &spec = input.spec();
        for (const std::string &name : spec.channelnames) {
            const std::string layer = name.substr(0, name.rfind('.') + 1);
            const std::optional<Channels> found = colour_of_layer(spec, layer);
            const int rank = spec.nchannels == 1 ? 0 : rank_of_layer(layer);
            if (found && !spec.deep && rank > best_rank) {
                best = *found;
                best_part = part;
                best_rank = rank;
            }
        }
    }
    if (best_rank < 0 || !input.seek_subimage(best_part, 0)) {
        throw std::runtime_error("it has no flat layer with the channels R, G and B, or Y");
    }
    return best;
}

Channels channels_in_order(const OIIO::ImageInput &input)
{
    const OIIO::ImageSpec &spec = input.spec();
    if (spec.nchannels >= 3) {
        return {0, 1, 2, spec.alpha_channel >= 3 ? spec.alpha_channel : WK_NO_CHANNEL};
    }
    // The library takes a TGA's grey and alpha for red and green.
    const bool has_alpha = spec.nchannels == 2 && (spec.alpha_channel == 1 || is_format(input, "targa"));
    return {0, 0, 0, has_alpha ? 1 : WK_NO_CHANNEL};
}

// Only an EXR's windows say what is to be seen. Other formats' offsets are places on a page.
void find_windows(const OIIO::ImageInput &input, wk_raster &raster)
{
    const OIIO::ImageSpec &spec = input.spec();
    const bool exr = is_format(input, "openexr");
    const auto offset = [&](int64_t data, int64_t display) {
        return exr ? static_cast<int>(std::clamp<int64_t>(data - display, -(1 << 30), 1 << 30)) : 0;
    };
    raster.width = exr ? spec.full_width : spec.width;
    raster.height = exr ? spec.full_height : spec.height;
    raster.left = offset(spec.x, spec.full_x);
    raster.top = offset(spec.y, spec.full_y);
    raster.columns = spec.width;
    raster.rows = spec.height;
    const auto [least, most] = std::minmax({raster.width, raster.height, raster.columns, raster.rows});
    if (least < 1 || spec.depth != 1 || spec.nchannels < 1) {
        throw std::runtime_error("it holds no flat picture");
    }
    if (std::max({most, spec.tile_width, spec.tile_height}) > WICK_MOST_PICTURE_SIDE) {
        throw std::runtime_error("it is over the limit of " + std::to_string(WICK_MOST_PICTURE_SIDE) +
                                 " pixels a side; scale it down");
    }
}

void find_encoding(const OIIO::ImageInput &input, wk_raster &raster)
{
    const OIIO::ImageSpec &spec = input.spec();
    const bool floats = spec.format.is_floating_point() || is_format(input, "openexr");
    raster.sample_bytes = floats ? 4 : std::min(static_cast<int>(spec.format.size()), 2);
    raster.premultiplied = is_format(input, "targa") ? spec.get_int_attribute("targa:alpha_type") == 4
                                                     : spec.get_int_attribute("oiio:UnassociatedAlpha") == 0;
    // A gAMA chunk near 2.2 is how PNG writers say sRGB.
    const auto gamma = static_cast<double>(spec.get_float_attribute("oiio:Gamma"));
    raster.gamma = is_format(input, "png") && gamma > 0 && std::abs(gamma / 2.2 - 1) > 0.05 ? gamma : 0;
    raster.orientation = spec.get_int_attribute("Orientation", 1);
}

// libjpeg also warns of what loses nothing, such as padding between segments.
bool loses_pixels(const OIIO::ImageInput &input, const std::string &cause)
{
    const auto losses = {"premature end", "bad Huffman", "bad arithmetic", "instead of RST"};
    const auto told = [&](const char *loss) { return OIIO::Strutil::icontains(cause, loss); };
    return is_format(input, "jpeg") ? std::any_of(losses.begin(), losses.end(), told) : !cause.empty();
}

void read_samples(OIIO::ImageInput &input, const Channels &channels, wk_raster &raster)
{
    const int last = *std::max_element(channels.begin(), channels.end());
    int first = last;
    for (const int channel : channels) {
        first = channel != WK_NO_CHANNEL ? std::min(first, channel) : first;
    }
    std::transform(channels.begin(), channels.end(), raster.channels,
                   [&](int channel) { return channel != WK_NO_CHANNEL ? channel - first : channel; });
    raster.stride = last + 1 - first;
    raster.samples = std::calloc(static_cast<size_t>(raster.columns) * static_cast<size_t>(raster.rows),
                                 static_cast<size_t>(raster.stride) * static_cast<size_t>(raster.sample_bytes));
    if (raster.samples == nullptr) {
        throw std::bad_alloc();
    }
    const OIIO::TypeDesc whole = raster.sample_bytes == 1 ? OIIO::TypeUInt8 : OIIO::TypeUInt16;
    const bool read = input.read_image(input.current_subimage(), 0, first, last + 1,
                                       raster.sample_bytes == 4 ? OIIO::TypeFloat : whole, raster.samples);
    if (!read || loses_pixels(input, input.geterror(false))) {
        throw std::runtime_error("it is cut short or damaged: " + last_error(input));
    }
}

// Many writers of 32-bit TGA files declare no alpha, and leave its byte 0.
void drop_unused_alpha(const OIIO::ImageInput &input, wk_raster &raster)
{
    if (!is_format(input, "targa") || raster.channels[3] == WK_NO_CHANNEL ||
        input.spec().get_int_attribute("oiio:UnassociatedAlpha") != 0) {
        return;
    }
    const uint8_t *alpha = static_cast<const uint8_t *>(raster.samples) + raster.channels[3];
    for (ptrdiff_t pixel = 0; pixel < static_cast<ptrdiff_t>(raster.columns) * raster.rows; pixel++) {
        if (alpha[pixel * raster.stride] != 0) {
            return;
        }
    }
    raster.channels[3] = WK_NO_CHANNEL;
}

void find_colors(const OIIO::ImageInput &input, wk_raster &raster)
{
    if (is_format(input, "openexr")) {
        raster.in_working_space = !input.spec().getattribute("chromaticities", OIIO::TypeDesc(OIIO::TypeDesc::FLOAT, 8),
                                                             raster.chromaticities);
    }
}

} // namespace

wick_status wk_decode_raster(const char *path, wk_raster *raster, wick_error *error)
{
    return wk_catching(WICK_BAD_INPUT, error, [&] {
        const auto input = open_picture(path);
        const Channels channels = is_format(*input, "openexr") ? choose_layer(*input) : channels_in_order(*input);
        find_windows(*input, *raster);
        find_encoding(*input, *raster);
        find_colors(*input, *raster);
        read_samples(*input, channels, *raster);
        drop_unused_alpha(*input, *raster);
    });
}
