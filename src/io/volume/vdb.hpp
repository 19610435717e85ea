// What the files that use OpenVDB share. They are C++ because it has no C interface.
#ifndef WK_IO_VOLUME_VDB_HPP
#define WK_IO_VOLUME_VDB_HPP

#include "io/readers.h"

#include <openvdb/openvdb.h>

#include <string>

// Calls `visit` with the name and the place of each number of a look, as a file's metadata holds them.
template <typename Look, typename Visit> void wk_visit_look(Look &look, Visit visit)
{
    visit("wick_brightness", look.brightness);
    visit("wick_contrast", look.contrast);
    visit("wick_gas_glow", look.gas_glow);
    visit("wick_edge", look.edge);
    visit("wick_rim", look.rim);
    visit("wick_anisotropy", look.anisotropy);
    visit("wick_air_temperature", look.air_temperature);
    for (int channel = 0; channel < 3; channel++) {
        const std::string color(1, "rgb"[channel]);
        visit("wick_smoke_color_" + color, look.smoke_color[channel]);
        for (int point = 0; point < 4; point++) {
            visit("wick_graph_" + color + std::to_string(point), look.graph[channel][point]);
        }
    }
}

#endif
