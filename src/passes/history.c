/* The particles' passes that read their histories or the fire. */
#define WK_ONE_LANE

#include "passes/history.h"
#include "passes/crew.h"

#if WK_ON_DEVICE
#include "scene/value.c"
#endif

#define MOST_PIECES 4096 /* of one particle's path in a step */

/* One that gives nothing has a radius below 0. */
static struct wk_feed feed_of(const wk_system *system, const wk_history *history, double from, double to)
{
    const wk_feed_settings *settings = &system->feeds_fire;
    const wk_moment moment = wk_life_moment(history, (from + to) / 2);
    struct wk_feed feed = {.times = {from, to},
                           .radius =
                               (float)wk_number(settings->size.present ? &settings->size : &system->size, &moment) / 2,
                           .soot = (float)wk_number(&settings->soot, &moment),
                           .heat = (float)wk_number(&settings->heat, &moment)};
    wk_put3(feed.ends[0], 1, wk_passage_at(history, from).position);
    wk_put3(feed.ends[1], 1, wk_passage_at(history, to).position);
    const wk_amount *amounts = settings->fuel.items;
    for (int index = 0; index < settings->fuel.count; index++) {
        feed.fuel[amounts[index].fuel] = (float)wk_number(&amounts[index].share, &moment);
    }
    float all = feed.soot + feed.heat;
    for (int fuel = 0; fuel < WK_MOST_FUELS; fuel++) {
        all += feed.fuel[fuel];
    }
    feed.radius = all > 0 ? feed.radius : -1;
    return feed;
}

WK_PASS(count_feeds, wk_tracing, job)
{
    wk_block *block = wk_block_at(job->swarm, item);
    EACH_SHARE (index, 0, block->count) {
        const wk_history history = wk_history_of(job->tick, job->swarm, block, index);
        const double length = (double)length3(minus3(history.ends[1].position, history.ends[0].position));
        job->before[block->first + index] =
            length > job->longest ? WK_TOO_MANY_FEEDS
                                  : wk_clamp(ceil(length / (WK_LONGEST_FEED * job->voxel_size)), 1, MOST_PIECES);
    }
}

WK_PASS(list_feeds, wk_tracing, job)
{
    wk_block *block = wk_block_at(job->swarm, item);
    EACH_SHARE (index, 0, block->count) {
        const wk_history history = wk_history_of(job->tick, job->swarm, block, index);
        const int first = (int)job->before[block->first + index];
        const int pieces = (int)job->before[block->first + index + 1] - first;
        const double seconds = (history.times[1] - history.times[0]) / pieces;
        for (int piece = 0; piece < pieces; piece++) {
            const double from = history.times[0] + piece * seconds;
            job->feeds[first + piece] = feed_of(job->system, &history, from, from + seconds);
        }
    }
}

/* An item is a block. */
WK_PASS(shift_births, wk_packing, job)
{
    wk_block *block = wk_block_at(job->swarm, item);
    GLOBAL float *births = wk_array(block, WK_BIRTH);
    const float seconds = job->seconds;
    EACH_SHARE (index, 0, block->count) {
        births[index] -= seconds;
    }
}

static void map_triple(const wk_jump *job, wk_block *block, int channel, int index, bool point)
{
    const real3 turned = combined3(job->map.axes, wk_triple_at(block, channel, index));
    wk_put3(wk_array(block, channel) + index, block->pitch, point ? plus3(turned, splat3(job->map.origin)) : turned);
}

WK_PASS(jump_particles, wk_jump, job)
{
    const wk_channels *has = &job->swarm->channels;
    wk_block *block = wk_block_at(job->swarm, item);
    EACH_SHARE (index, 0, block->count) {
        for (int part = 0; part < 6; part += 3) {
            map_triple(job, block, WK_POSITION + part, index, part == 0);
            if (has->tangents != 0) {
                map_triple(job, block, has->tangents + part, index, false);
            }
        }
        for (int part = 0; part < 12 && has->older != 0; part += 3) {
            map_triple(job, block, has->older + part, index, part % 6 == 0);
        }
        if (has->outward != 0) {
            map_triple(job, block, has->outward, index, false);
        }
        if (has->drift != 0) {
            map_triple(job, block, has->drift, index, false);
        }
    }
}

WK_PASS(weigh_tiles, wk_weighing, job)
{
    const wk_tile *tile = wk_tile_in_order(job->grid, item);
    double sum = 0;
    EACH_SHARE (voxel, 0, wk_gas_notes_of(tile)->occupied ? WK_VOXELS : 0) {
        sum += (double)wk_channel(tile, job->channel)[voxel];
    }
    sum = crew_sum(crew, sum);
    if (LEADS) {
        job->weights[item] = sum;
    }
}
