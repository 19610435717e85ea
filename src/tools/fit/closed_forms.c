/* How a quantity follows a key, where a closed form or the similarity of fires says so. */
#include "tools/fit/fit.h"

#include <math.h>
#include <string.h>

/* The quantity grows as a power of the key. A flame's size goes with its source's at one Froude number (Heskestad
 * 1983), and it puffs as 1 / sqrt(diameter) (Cetegen and Ahmed 1993). */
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

/* A pattern has at most one *. */
static bool matches(const char *pattern, const char *key)
{
    const size_t head = strcspn(pattern, "*");
    const char *tail = pattern + head + 1;
    return pattern[head] == '\0' ? strcmp(pattern, key) == 0
                                 : strncmp(pattern, key, head) == 0 && strlen(key) >= head + strlen(tail) &&
                                       strcmp(key + strlen(key) - strlen(tail), tail) == 0;
}

static double exponent_of(const power_law *laws, int count, const char *key, int kind)
{
    for (const power_law *law = laws; law < laws + count; law++) {
        if (law->kind == kind && matches(law->key, key)) {
            return law->power;
        }
    }
    return NAN;
}

static double system_number(const wick_scene *scene, const char *system, const char *key)
{
    char path[WICK_LONGEST_PATH];
    snprintf(path, sizeof path, "particles.%s.%s", system, key);
    return wk_key_number(scene, path);
}

/* The distance gone in a life L for each unit of the key. With a drag k = drag / mass, a speed at birth goes
 * (1 - exp(-k L)) / k, and an acceleration (L - that) / k; without, L and L^2 / 2. */
static double sensitivity(const wk_parameter *own, const char *key, const wick_scene *scene, const wk_quantity *of)
{
    const double life = system_number(scene, of->facts.system, "life");
    const double drag = system_number(scene, of->facts.system, "drag") / system_number(scene, of->facts.system, "mass");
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

double wk_solve_closed_form(const wk_parameter *own, const wick_scene *scene, const wk_quantity *of,
                            const wick_fit_target *target)
{
    const double value = own->io->value;
    const double ratio = target->wanted / target->measured;
    const size_t prefix = strlen(of->facts.path) - strlen(of->facts.name);
    const char *key = own->key.path;
    double power = NAN;
    if (of->facts.system == NULL) {
        power = exponent_of(of_fire, WK_COUNT(of_fire), key, of->kind);
    } else if (strncmp(key, of->facts.path, prefix) == 0) {
        key += prefix;
        if (of->kind >= RISE && of->kind <= DRIFT_Y) {
            return value + (target->wanted - target->measured) / sensitivity(own, key, scene, of);
        }
        power = exponent_of(of_system, WK_COUNT(of_system), key, of->kind);
    }
    return !isnan(power) && value != 0 && ratio > 0 ? value * pow(ratio, 1 / power) : (double)NAN;
}
