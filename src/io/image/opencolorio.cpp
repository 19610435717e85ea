// Colour spaces, displays and views from an OpenColorIO config. It is in the module.
#include "io/image/color_config.h"
#include "io/image/module_errors.hpp"

#include <OpenColorIO/OpenColorIO.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <string>
#include <strings.h>

namespace OCIO = OCIO_NAMESPACE;

namespace
{

// Returns the config's own spelling.
template <typename Name> std::string find_name(const std::string &kind, const char *wanted, int count, Name name_at)
{
    std::string names;
    for (int index = 0; index < count; index++) {
        if (strcasecmp(name_at(index), wanted) == 0) {
            return name_at(index);
        }
        names += (index > 0 ? ", " : "") + std::string(name_at(index));
    }
    throw std::runtime_error("it has no " + kind + " named \"" + wanted + "\"; it has " + names);
}

// The config's name for ACES2065-1, or NULL.
const char *find_aces(const OCIO::ConstConfigRcPtr &config)
{
    for (const char *name : {"aces_interchange", "ACES2065-1", "ACES - ACES2065-1"}) {
        if (config->getColorSpace(name)) {
            return name;
        }
    }
    return nullptr;
}

// By what becomes of the three primaries, at two levels of light.
void measure_space(const OCIO::ConstConfigRcPtr &config, const char *space, float *chromaticities)
{
    if (!config->getColorSpace(space)) {
        find_name("colour space", space, config->getNumColorSpaces(),
                  [&](int index) { return config->getColorSpaceNameByIndex(index); });
    }
    const char *aces = find_aces(config);
    if (aces == nullptr) {
        throw std::runtime_error(std::string("it has no aces_interchange role, which would tell the primaries of \"") +
                                 space + '"');
    }
    std::array<float, 18> probes = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0.25f, 0, 0, 0, 0.25f, 0, 0, 0, 0.25f};
    OCIO::PackedImageDesc pixels(probes.data(), 6, 1, 3);
    config->getProcessor(space, aces)->getOptimizedCPUProcessor(OCIO::OPTIMIZATION_LOSSLESS)->apply(pixels);
    for (size_t index = 0; index < 9; index++) {
        if (!(std::abs(probes[index] - 4 * probes[9 + index]) < 1e-3f)) {
            throw std::runtime_error(std::string("\"") + space + "\" is not linear, so light cannot be rendered in it");
        }
    }
    wk_chromaticities_from_aces(probes.data(), chromaticities);
}

// A space that the config does not name enters through ACES2065-1. Without that, Rec. 709 is its scene_linear.
OCIO::GroupTransformRcPtr chain_to_view(const OCIO::ConstConfigRcPtr &config, const wick_asset &asset)
{
    const wick_view_transform &wanted = asset.view;
    const std::string display =
        find_name("display", *wanted.display != 0 ? wanted.display : config->getDefaultDisplay(),
                  config->getNumDisplays(), [&](int index) { return config->getDisplay(index); });
    const char *shown = display.c_str();
    const std::string view =
        find_name("view of " + display, *wanted.view != 0 ? wanted.view : config->getDefaultView(shown),
                  config->getNumViews(shown), [&](int index) { return config->getView(shown, index); });
    auto chain = OCIO::GroupTransform::Create();
    const char *source = config->getColorSpace(wanted.color_space) ? wanted.color_space : find_aces(config);
    const bool usual = strcasecmp(wanted.color_space, "Rec.709") == 0;
    if (usual || source != wanted.color_space) {
        source = find_aces(config);
        std::array<double, 16> numbers{};
        wk_matrix_to_aces(asset.chromaticities, numbers.data());
        auto matrix = OCIO::MatrixTransform::Create();
        matrix->setMatrix(numbers.data());
        if (source != nullptr) {
            chain->appendTransform(matrix);
        } else if (!usual) {
            throw std::runtime_error(std::string("it has neither \"") + wanted.color_space +
                                     "\" nor an aces_interchange role");
        }
    }
    auto last = OCIO::DisplayViewTransform::Create();
    last->setSrc(source != nullptr ? source : OCIO::ROLE_SCENE_LINEAR);
    last->setDisplay(shown);
    last->setView(view.c_str());
    chain->appendTransform(last);
    return chain;
}

void apply_view(const void *transform, float *rgb, int count)
{
    wick_error unheard;
    const wick_status status = wk_catching(WICK_FAILED, &unheard, [&] {
        OCIO::PackedImageDesc pixels(rgb, count, 1, 3);
        (*static_cast<const OCIO::ConstCPUProcessorRcPtr *>(transform))->apply(pixels);
    });
    std::fill_n(rgb, status != WICK_OK ? 3 * count : 0, 0.0f);
}

void release_view(void *transform)
{
    delete static_cast<OCIO::ConstCPUProcessorRcPtr *>(transform);
}

} // namespace

wick_status wk_read_color_config(const char *path, wick_asset *asset, wick_error *error)
{
    return wk_catching(WICK_BAD_INPUT, error, [&] {
        const auto config = OCIO::Config::CreateFromFile(path);
        if (asset->chromaticities[0] == 0) {
            measure_space(config, asset->view.color_space, asset->chromaticities);
        }
        if (asset->view.view != nullptr) {
            const auto processor = config->getProcessor(chain_to_view(config, *asset));
            asset->view.transform = new OCIO::ConstCPUProcessorRcPtr(processor->getDefaultCPUProcessor());
            asset->view.apply = apply_view;
            asset->view.release = release_view;
        }
    });
}
