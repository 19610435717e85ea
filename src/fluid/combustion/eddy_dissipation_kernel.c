/* Real fuels burn as fast as eddies mix them with air: the eddy dissipation concept (Magnussen and Hjertager 1977),
 * with the mixing time and the extinction of FDS (McGrattan et al., Technical Reference Guide, chapter 5).
 *
 * From `find_eddies` until `burn_mixed`, WK_HEAT holds the lightness, which unlike the temperature mixes linearly. */
#include "fluid/sources/cover.h"

#define SMAGORINSKY 0.2f
#define TURBULENT_SCHMIDT 0.5f
#define MIXING_PER_STRAIN 0.82f  /* the eddies' turnover in a voxel, by their energy in that model */
#define FLAME_CAPACITY 1.3f      /* kJ/kg/K */
#define CRITICAL_FLAME_K 1500.0f /* air that its own oxygen could not make so hot feeds no flame */

/* A flame is far thinner than a voxel. One lies in a voxel that is this much warmer than air, by burning. */
#define FLAMELET_EXCESS 100.0f
#define FLAMELET_OXYGEN_USED 0.02f
#define LAST_TRACE 1e-7f /* kg/m^3 of fuel, which burn at once so that a fire ends */

#define FARTHEST_SPREAD WK_FARTHEST_BESIDE /* voxels in a step */
#define FAINTEST_SPREADING 0.03f           /* of a voxel's oxygen, burnt in the slowest time of mixing */
enum { KINDLED = WK_SPARE };

/* Soot forms in hot, rich gas, and the part that is not the fuel's yield burns again in lean gas. */
#define SOOT_BURNING 4.0f /* per mixing time, in fresh air */
#define COOLEST_SOOTING 900.0f
#define FULL_SOOTING 1400.0f

/* Fuel that burns in far more air than it needs leaves no smoke. By the lightness: about 550 K and 950 K. */
#define LEAST_SMOKING 0.48f
#define FULL_SMOKING 0.72f

/* The eddies between the two sizes of voxel move gas by so many fine voxels, times the root of their diffusion in a
 * step. They last about a step, so that root makes their stirring the same for a step of any length. */
#define EDDY_DISPLACEMENT 1.3f

WK_INLINE real stirring_speed(const wk_step *step, real strain, real excess)
{
    const float voxel = step->voxel_size / (float)(1 << step->refinement);
    const float finer = step->finer_strain;
    const real of_eddies = SMAGORINSKY * SMAGORINSKY / TURBULENT_SCHMIDT * finer * (finer * finer - 1) * strain;
    const real molecular =
        molecular_diffusivity(excess + step->air_k) * (step->layout.fuels > 0 ? 1 / (voxel * voxel) : 0);
    return square_root(at_least(of_eddies - molecular, 0.0f) * (1 / step->dt)) * (EDDY_DISPLACEMENT * voxel);
}

/* Smagorinsky's (1963) rate of strain, with Lilly's (1962) term for heavy gas that lies over light. */
WK_KERNEL(find_strain, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const neighborhood velocity[3] = {around_in_fire(step, tile, WK_VELOCITY),
                                      around_in_fire(step, tile, WK_VELOCITY + 1),
                                      around_in_fire(step, tile, WK_VELOCITY + 2)};
    const neighborhood heat = around_in_fire(step, tile, WK_HEAT);
    GLOBAL float *strain = wk_channel(tile, step->layout.is_real ? WK_STRAIN : stirring_channel(step));
    const float falling = 9.81f / TURBULENT_SCHMIDT * step->buoyancy * step->voxel_size;
    EACH_VECTOR_BY_PLANE (i) {
        const real below = beside(&heat, i, 2, -1);
        const real above = beside(&heat, i, 2, 1);
        real sum = at_least(falling * (below - above) / (below + above + 2 * step->air_k), 0.0f);
        EACH_AXIS (axis) {
            const int next = (axis + 1) % 3;
            const real stretch = slope(&velocity[axis], i, axis);
            const real shear = slope(&velocity[axis], i, next) + slope(&velocity[next], i, axis);
            sum += 2.0f * stretch * stretch + shear * shear;
        }
        store(strain + i, square_root(sum) * (1.0f / step->voxel_size));
    }
    EACH_VECTOR_IN (i, 0, is_refined(step) ? WK_VOXELS : 0) {
        store(wk_channel(tile, stirring_channel(step)) + i, stirring_speed(step, load(strain + i), load(heat.own + i)));
    }
}

/* A flame runs through unlit gas far faster than diffusion between voxels would take it. */
WK_KERNEL(spread_flame, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const neighborhood flame = around_of(step->grid, tile, WK_FLAME);
    const float faintest = FAINTEST_SPREADING * step->falling_rate;
    const neighborhood cells = around_of(step->grid, tile, WK_CELL);
    EACH_VECTOR (i) {
        const integer fuelled = all_fuel_at(step, tile, i) > 0.0f;
        const int reach = any_lane(fuelled) ? step->flame_reach : 0;
        integer reached = load(flame.own + i) > faintest;
        UNROLLED
        for (int face = 0; face < 6; face++) {
            integer open = fuelled;
            UNROLLED
            for (int away = 1; away <= FARTHEST_SPREAD; away++) {
                if (away <= reach) {
                    open &= beside(&cells, i, face / 2, (face % 2 * 2 - 1) * away) == WK_CELL_GAS;
                    reached |= open & (beside(&flame, i, face / 2, (face % 2 * 2 - 1) * away) > faintest);
                }
            }
        }
        store(wk_channel(tile, KINDLED) + i, only_if(reached, splat(1.0f)));
    }
}

/* The eddies' diffusivity, over the molecules' own, which matters only to a flame. */
WK_GROUP_KERNEL(find_eddies, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const float per_area = step->layout.fuels > 0 ? 1 / (step->voxel_size * step->voxel_size) : 0;
    const float falling_rate = step->falling_rate;
    const float finer = step->level == WK_FINE_LEVEL ? step->finer_strain : 1;
    real most = splat(0.0f);
    EACH_VECTOR (i) {
        const real strain = load(wk_channel(tile, WK_STRAIN) + i) * finer;
        const real molecular = molecular_diffusivity(load(wk_channel(tile, WK_HEAT) + i) + step->air_k) * per_area;
        if (step->flame_reach >= 0) {
            GLOBAL float *flame = wk_channel(tile, WK_FLAME) + i;
            store(flame, choose(load(wk_channel(tile, KINDLED) + i) > 0.0f, splat(WK_PILOT), load(flame)));
        }
        store(wk_channel(tile, WK_HEAT) + i, lightness_at(step, tile, i));
        store(wk_channel(tile, WK_DIFFUSIVITY) + i, molecular + SMAGORINSKY * SMAGORINSKY / TURBULENT_SCHMIDT * strain);
        most = maximum(most, load(wk_channel(tile, WK_DIFFUSIVITY) + i));
        if (step->level != WK_FINE_LEVEL) {
            store(wk_channel(tile, WK_VISCOSITY) + i, WK_PRANDTL * molecular);
        }
        store(wk_channel(tile, WK_MIXING_RATE) + i,
              at_least(maximum(molecular, MIXING_PER_STRAIN * strain), falling_rate));
    }
    float largest = largest_lane(most);
    group_max(work_group, &largest, 1);
    if (IS_FIRST_IN_GROUP) {
        wk_tile_info_of(tile)->most_diffusivity = largest;
    }
}

/* Adds to the amounts in what was one voxel's volume, and to WK_SWELLING the volume that comes with them. */
static void add_fuel(const wk_step *step, const wk_tile *tile, const wk_emitter *emitter, float per_part,
                     SHARED const float *cover)
{
    const float air_density = WK_AIR_KG_KELVIN / step->air_k;
    EACH_VECTOR (i) {
        const real share = to_real(fuel_parts(step, tile, emitter, cover, i)) * per_part;
        real volume = splat(0.0f); /* at the air's temperature */
        for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
            add_to(wk_channel(tile, WK_FUEL + fuel) + i, share * emitter->fuel[fuel]);
            volume += share * (emitter->fuel[fuel] / air_density);
        }
        if (emitter->dyed) {
            add_dye(step, tile, i, splat3(emitter->color), share * emitter->smoke);
        }
        const real warmer = volume * (emitter->fuel_excess / step->air_k);
        add_to(wk_channel(tile, WK_HEAT) + i, warmer);
        add_to(wk_channel(tile, WK_GAS) + i, volume + warmer);
        add_to(wk_channel(tile, WK_SWELLING) + i, volume + warmer);
        if (emitter->lit) {
            store(wk_channel(tile, WK_FLAME) + i,
                  choose(share > 0.0f, splat(WK_PILOT), load(wk_channel(tile, WK_FLAME) + i)));
        }
    }
}

/* Particles leave their fuel as drops, which take room only as they boil. */
WK_INLINE void boil_drops(const wk_step *step, const wk_tile *tile, int i)
{
    const real vapour = all_fuel_at(step, tile, i) * (step->air_k / WK_AIR_KG_KELVIN);
    const real volume = clamped(vapour - load(wk_channel(tile, WK_GAS) + i), 0.0f, WK_MOST_SWELLING);
    add_to(wk_channel(tile, WK_GAS) + i, volume);
    add_to(wk_channel(tile, WK_SWELLING) + i, volume);
}

/* A voxel's gas before it burns. Amounts are in what was one voxel's volume, and so per cubic metre of that. */
typedef struct mixture {
    real volume, kelvin;
    real oxygen, needed; /* kg */
    real burning;        /* the share of each fuel that would burn, if it were lit */
    integer holds_flame;
} mixture;

WK_INLINE mixture mixture_at(const wk_step *step, const wk_tile *tile, int i, real mixed)
{
    const float air_density = WK_AIR_KG_KELVIN / step->air_k;
    const float fresh = step->oxygen * WK_OXYGEN_WEIGHT;
    mixture gas = {.volume = 1.0f + load(wk_channel(tile, WK_SWELLING) + i), .needed = splat(0.0f)};
    const real mass = air_density * at_least(gas.volume - load(wk_channel(tile, WK_HEAT) + i), 1e-3f);
    real air = mass;
    for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
        const real amount = load(wk_channel(tile, WK_FUEL + fuel) + i);
        gas.needed += step->fuels[fuel].oxygen * amount;
        air -= amount;
    }
    const real lightness = load(wk_channel(tile, WK_HEAT) + i) / gas.volume;
    gas.kelvin = step->air_k + excess_of(lightness, fuel_capacity_at(step, tile, i) / gas.volume, step->air_k);
    gas.oxygen = fresh * minimum(air_density * at_least(gas.volume - load(wk_channel(tile, WK_GAS) + i), 0.0f), mass);
    const integer piloted = load(wk_channel(tile, WK_FLAME) + i) == WK_PILOT;
    const integer feeds_flame =
        gas.kelvin + gas.oxygen / mass * (WK_HEAT_PER_OXYGEN / FLAME_CAPACITY) > CRITICAL_FLAME_K;
    gas.holds_flame = piloted | ((gas.kelvin > step->air_k + FLAMELET_EXCESS) &
                                 (gas.oxygen < (1.0f - FLAMELET_OXYGEN_USED) * fresh * air));
    gas.burning = only_if(feeds_flame, mixed * at_most(gas.oxygen / at_least(gas.needed, 1e-20f), 1.0f));
    return gas;
}

static void burn_vector(const wk_step *step, const wk_tile *tile, int i)
{
    const float dt = step->dt;
    const real mixings = load(wk_channel(tile, WK_MIXING_RATE) + i) * dt;
    const mixture gas = mixture_at(step, tile, i, 1.0f - exponential(-mixings));
    const float fresh = fmaxf(step->oxygen * WK_OXYGEN_WEIGHT * WK_AIR_KG_KELVIN / step->air_k, 1e-9f);
    real released = splat(0.0f);
    real swelling = splat(0.0f);
    real used = splat(0.0f);
    real smoke = splat(0.0f);
    real most_soot = splat(0.0f);
    real3 tint = zero3();
    for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
        const wk_fuel_law *law = &step->fuels[fuel];
        const real amount = load(wk_channel(tile, WK_FUEL + fuel) + i);
        const integer lit =
            law->always_lit ? EVERY_LANE : gas.holds_flame | (gas.kelvin >= step->air_k + law->ignition_excess);
        const real burnt =
            only_if(lit, choose((amount < LAST_TRACE) & (gas.burning > 0.0f), amount, gas.burning * amount));
        store(wk_channel(tile, WK_FUEL + fuel) + i, amount - burnt);
        released += law->heat * burnt;
        swelling += law->heat * (1 - law->radiant_share) / WK_HEAT_PER_SWELLING * burnt;
        used += law->oxygen * burnt;
        smoke += law->soot * burnt;
        most_soot += law->sooting * amount;
        tint = along3(tint, splat3(law->tint), law->heat / (WK_HEAT_PER_FLAME * dt) * burnt);
    }
    const real young = load(wk_channel(tile, step->layout.young_soot) + i);
    const real hot =
        eased(clamped((gas.kelvin - COOLEST_SOOTING) * (1 / (FULL_SOOTING - COOLEST_SOOTING)), 0.0f, 1.0f));
    const real formed = at_least(most_soot - young, 0.0f) * hot * step->soot_formed;
    const real spare = at_least(gas.oxygen - gas.needed, 0.0f) * gas.kelvin / (step->air_k * fresh * gas.volume);
    const real left = (young + formed) * exponential(-SOOT_BURNING * mixings * spare);

    const real volume = gas.volume + swelling + released * (step->expansion / WK_HEAT_PER_FLAME);
    const real thinning = 1.0f / volume;
    const real lightness = at_most((load(wk_channel(tile, WK_HEAT) + i) + swelling) * thinning, step->most_lightness);
    const real smoking = eased(clamped((lightness - LEAST_SMOKING) * (1 / (FULL_SMOKING - LEAST_SMOKING)), 0.0f, 1.0f));
    const real soot = at_least(load(wk_channel(tile, WK_SOOT) + i) + smoke * smoking + left - young, 0.0f);
    store(wk_channel(tile, WK_HEAT) + i,
          cooled_excess(excess_of(lightness, fuel_capacity_at(step, tile, i) * thinning, step->air_k), step->range_k,
                        step->cooling, dt) *
              step->gas_kept);
    store(wk_channel(tile, WK_GAS) + i,
          at_most((load(wk_channel(tile, WK_GAS) + i) + swelling + used * (1 / fresh)) * thinning, 1.0f) *
              step->gas_kept);
    store(wk_channel(tile, WK_SOOT) + i, soot * thinning * step->soot_kept);
    store(wk_channel(tile, step->layout.young_soot) + i, left * thinning * step->soot_kept);
    for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
        store(wk_channel(tile, WK_FUEL + fuel) + i,
              load(wk_channel(tile, WK_FUEL + fuel) + i) * thinning * step->gas_kept);
    }
    scale_dye(step, tile, i, thinning * step->soot_kept);
    store(wk_channel(tile, WK_SWELLING) + i, volume - 1.0f);
    store(wk_channel(tile, WK_FLAME) + i, released * (1 / (WK_HEAT_PER_FLAME * dt)));
    if (step->layout.tint != 0) {
        store3(tile, step->layout.tint, i, tint);
    }
}

WK_INLINE bool is_still_air(const wk_step *step, const wk_tile *tile, int i)
{
    real all = splat(0.0f);
    for (int channel = WK_SOOT; channel < step->layout.carried_end; channel++) {
        all += load(wk_channel(tile, channel) + i);
    }
    return !any_lane(all > 0.0f);
}

/* Sources add their fuel, and what has mixed burns and swells. */
WK_KERNEL_WITH(burn_mixed, wk_step, step, spare_tile)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    wk_candidates near = wk_candidates_at(&step->poses_by_place, tile->at[0], tile->at[1], tile->at[2]);
    EACH_VECTOR (i) {
        store(wk_channel(tile, WK_SWELLING) + i, splat(0.0f));
        if (step->has_drops) {
            boil_drops(step, tile, i);
        }
    }
    for (int32_t next = wk_next_candidate(&near); next != WK_NO_SHAPE && step->level != WK_COARSE_LEVEL;) {
        const int index = next / WK_MOST_POSES;
        if (find_cover(step, tile, &near, &next, work->values) && step->fuel_parts[index] > 0) {
            add_fuel(step, tile, &step->emitters[index], 1 / (float)step->fuel_parts[index], work->values);
        }
    }
    integer occupied = NO_LANE;
    EACH_VECTOR (i) {
        if (is_still_air(step, tile, i)) {
            put_out(step, tile, i);
        } else {
            burn_vector(step, tile, i);
            occupied = EVERY_LANE;
        }
    }
    const bool any_gas = group_any(work_group, any_lane(occupied));
    const float flame = sum_of_flame(work_group, tile);
    if (IS_FIRST_IN_GROUP) {
        wk_tile_info_of(tile)->occupied = any_gas;
        wk_tile_info_of(tile)->flame = (float)flame;
    }
}
