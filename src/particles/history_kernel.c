/* The particles' kernels that read their histories or the fire. */
#define WK_ONE_LANE

#include "compute/work_group.h"

#include "compute/doubles.h"
#include "particles/history.h"

#if WK_ON_DEVICE
#include "data/value.c"
#endif

#define MOST_PIECES 4096 /* of one particle's path in a step */

/* A real fuel's is in kg/s. */
static wk_wide full_amount(const wk_feed_args *args, int fuel, const wk_moment *moment, float radius)
{
    const wk_feed_settings *settings = &args->system->feeds_fire;
    if (settings->power.present) {
        return wk_number(&settings->power, moment) * (wk_wide)args->kg_per_kj[fuel];
    }
    if (settings->mass.present) {
        return wk_number(&settings->mass, moment) /
               fmax(wk_difference(moment->life_to, moment->life_from), (wk_wide)1e-6);
    }
    return args->kg_per_kj[fuel] > 0 ? (wk_wide)(4 * WK_PI_F * radius * radius * args->pool_flux[fuel]) : 1;
}

/* `dragged` is the velocity that the gas took from it in the whole step. */
static void add_spray(const wk_system *system, const wk_history *history, const wk_moment *moment, real3 dragged,
                      wk_feed *feed)
{
    const wk_feed_settings *settings = &system->feeds_fire;
    const wk_wide seconds = fmax(wk_difference(history->times[1], history->times[0]), (wk_wide)1e-9);
    feed->dyed = settings->smoke_color.present ? 1 : 0;
    wk_put3(feed->color, 1,
            settings->smoke_color.present ? real3_of(wk_triple(&settings->smoke_color, moment)) : zero3());
    READ_AGAIN();
    feed->drop = (float)wk_number(&settings->water, moment);
    feed->water = feed->drop / (float)fmax(wk_narrow(history->life), (wk_wide)1e-6);
    const wk_wide mass =
        settings->momentum.present ? wk_number(&settings->momentum, moment) * wk_number(&system->mass, moment) : 0;
    wk_put3(feed->force, 1, times3(dragged, (float)(mass / seconds)));
}

/* One that gives nothing has a radius below 0. */
static void write_feed(const wk_feed_args *args, const wk_history *history, real3 dragged, double from, double to,
                       wk_feed *feed)
{
    const wk_system *system = args->system;
    const wk_feed_settings *settings = &system->feeds_fire;
    const wk_moment moment = wk_life_moment(history, wk_advanced(from, wk_difference(to, from) / 2));
    *feed = (struct wk_feed){
        .times = {from, to},
        .radius = (float)wk_number(settings->size.present ? &settings->size : &system->size, &moment) / 2,
        .soot = (float)wk_number(&settings->soot, &moment),
        .heat = (float)wk_number(&settings->heat, &moment)};
    wk_put3(feed->ends[0], 1, wk_kinematics_at(history, from).position);
    wk_put3(feed->ends[1], 1, wk_kinematics_at(history, to).position);
    for (const wk_amount *amount = args->fuels; amount < args->fuels + args->fuel_count; amount++, READ_AGAIN()) {
        feed->fuel[amount->fuel] =
            (float)(wk_number(&amount->share, &moment) * full_amount(args, amount->fuel, &moment, feed->radius));
    }
    add_spray(system, history, &moment, dragged, feed);
    float all = feed->soot + feed->heat + feed->water + length3(splat3(feed->force));
    for (int fuel = 0; fuel < WK_MOST_FUELS; fuel++) {
        all += feed->fuel[fuel];
    }
    feed->radius = all > 0 ? feed->radius : -1;
}

WK_KERNEL(count_feeds, wk_feed_args, args)
{
    wk_block *block = wk_block_at(args->storage, item);
    EACH_STRIDED (index, 0, block->count) {
        const wk_history history = wk_history_of(args->time_step, args->storage, block, index);
        const wk_wide length = (wk_wide)length3(minus3(history.ends[1].position, history.ends[0].position));
        args->before[block->first + index] =
            (int64_t)wk_clamp(ceil(length / (WK_LONGEST_FEED * wk_narrow(args->voxel_size))), 1, MOST_PIECES);
        if (length > wk_narrow(args->longest)) {
            atomic_count(args->too_long, 1);
        }
    }
}

WK_KERNEL(list_feeds, wk_feed_args, args)
{
    wk_block *block = wk_block_at(args->storage, item);
    EACH_STRIDED (index, 0, block->count) {
        const wk_history history = wk_history_of(args->time_step, args->storage, block, index);
        const int dragged = args->storage->channels.dragged;
        const int first = (int)args->before[block->first + index];
        const int pieces = (int)args->before[block->first + index + 1] - first;
        const wk_wide seconds = wk_difference(history.times[1], history.times[0]) / pieces;
        for (int piece = 0; piece < pieces; piece++, READ_AGAIN()) {
            const double from = wk_advanced(history.times[0], piece * seconds);
            write_feed(args, &history, dragged != 0 ? wk_triple_at(block, dragged, index) : zero3(), from,
                       wk_advanced(from, seconds), &args->feeds[first + piece]);
        }
    }
}

/* An item is a block. */
WK_KERNEL(shift_births, wk_compaction_args, args)
{
    wk_block *block = wk_block_at(args->storage, item);
    GLOBAL float *births = wk_array(block, WK_BIRTH);
    const float seconds = args->seconds;
    EACH_STRIDED (index, 0, block->count) {
        births[index] -= seconds;
    }
}

static void map_triple(const wk_jump_args *args, wk_block *block, int channel, int index, bool point)
{
    const real3 turned = combined3(args->map.axes, wk_triple_at(block, channel, index));
    wk_put3(wk_array(block, channel) + index, block->pitch, point ? plus3(turned, splat3(args->map.origin)) : turned);
}

WK_KERNEL(jump_particles, wk_jump_args, args)
{
    const wk_channels *has = &args->storage->channels;
    wk_block *block = wk_block_at(args->storage, item);
    EACH_STRIDED (index, 0, block->count) {
        for (int part = 0; part < 6; part += 3) {
            map_triple(args, block, WK_POSITION + part, index, part == 0);
            if (has->tangents != 0) {
                map_triple(args, block, has->tangents + part, index, false);
            }
        }
        for (int part = 0; part < 12 && has->older != 0; part += 3) {
            map_triple(args, block, has->older + part, index, part % 6 == 0);
        }
        if (has->outward != 0) {
            map_triple(args, block, has->outward, index, false);
        }
        if (has->drift != 0) {
            map_triple(args, block, has->drift, index, false);
        }
    }
}

WK_GROUP_KERNEL(weigh_tiles, wk_weigh_tiles_args, args)
{
    const wk_tile *tile = wk_tile_in_order(args->grid, item);
    wk_wide sum = 0;
    EACH_STRIDED (voxel, 0, wk_tile_info_of(tile)->occupied ? WK_VOXELS : 0) {
        sum += (wk_wide)wk_channel(tile, args->channel)[voxel];
    }
    sum = group_sum(work_group, sum);
    if (IS_FIRST_IN_GROUP) {
        args->cdf[item].weight = (float)sum;
    }
}
