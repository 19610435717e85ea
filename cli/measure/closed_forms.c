/* How a measure follows a key, where a closed form or the similarity of fires says so. */
#include "fit.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

/* The measure grows as a power of the key. */
typedef struct power_law {
    const char *key;
    int kind;
    double power;
} power_law;

static const power_law of_fire[] = {
    {"fire.sources.*.shape.radius", HEIGHT, 1},     {"fire.sources.*.shape.size", HEIGHT, 1},
    {"fire.sources.*.shape.radius", WIDTH, 1},      {"fire.sources.*.shape.size", WIDTH, 1},
    {"fire.sources.*.shape.radius", PUFFING, -0.5}, {"fire.sources.*.shape.size", PUFFING, -0.5},
    {"fire.sources.*.solid_fuel", BURN_TIME, 1},    {"fire.sources.*.solid_fuel", FUEL_BURNT, 1},
    {"fire.sources.*.stop", BURN_TIME, 1}};

static const power_law of_system[] = {{"rate", COUNT, 1},
                                      {"count", COUNT, 1},
                                      {"steady", COUNT, 1},
                                      {"life", DURATION, 1},
                                      {"random_velocity", SPREAD, 1},
                                      {"spherical_velocity", SPREAD, 1},
                                      {"speed", SPREAD, 1}};

static double by_power(const power_law *laws, size_t count, const char *key, int kind)
{
    for (const power_law *law = laws; law < laws + count; law++) {
        if (law->kind == kind && fnmatch(law->key, key, 0) == 0) {
            return law->power;
        }
    }
    return NAN;
}

static double system_number(const wick_scene *scene, const char *system, const char *key)
{
    char path[WICK_LONGEST_PATH];
    snprintf(path, sizeof path, "particles.%s.%s", system, key);
    return number_in(scene, path);
}

/* The way gone in a life L for each unit of the key. With a drag k = drag / mass, a speed at birth goes
 * (1 - exp(-k L)) / k, and an acceleration (L - that) / k; without, L and L^2 / 2. */
static double way_per_unit(const knob *own, const char *key, const wick_scene *scene, const measure *of)
{
    const double life = system_number(scene, of->system, "life");
    const double drag = system_number(scene, of->system, "drag") / system_number(scene, of->system, "mass");
    const bool dragged = drag * life > 1e-4;
    const double coasted = dragged ? -expm1(-drag * life) / drag : life;
    if (strcmp(key, "speed") == 0) {
        return of->kind == RISE ? coasted : (double)NAN;
    }
    if (own->component != (of->kind == RISE ? 2 : of->kind - DRIFT)) {
        return NAN;
    }
    if (strcmp(key, "gravity") == 0 || strcmp(key, "wind") == 0) {
        return dragged ? (life - coasted) / drag : life * life / 2;
    }
    return strcmp(key, "velocity") == 0                  ? life
           : strcmp(key, "air_velocity") == 0 && dragged ? life - coasted
                                                         : (double)NAN;
}

double value_by_closed_form(const knob *own, const wick_scene *scene, const measure *of, double found, double wanted)
{
    const char *key = own->key.path;
    double power = NAN;
    if (of->system == NULL) {
        power = by_power(of_fire, sizeof of_fire / sizeof *of_fire, key, of->kind);
    } else if (strncmp(key, of->path, strlen(of->path) - strlen(of->of->name)) == 0) {
        key += strlen(of->path) - strlen(of->of->name);
        if (of->kind >= RISE && of->kind <= DRIFT_Y) {
            return own->value + (wanted - found) / way_per_unit(own, key, scene, of);
        }
        power = by_power(of_system, sizeof of_system / sizeof *of_system, key, of->kind);
    }
    return !isnan(power) && own->value != 0 && wanted / found > 0 ? own->value * pow(wanted / found, 1 / power)
                                                                  : (double)NAN;
}
