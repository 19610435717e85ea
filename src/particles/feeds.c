#include "particles/stages.h"

#define MOST_PIECES 4096 /* of one particle's path in a step */

static wk_feed feed_of(const wk_system *system, const wk_history *history, double from, double to)
{
    const wk_feed_settings *settings = &system->feeds_fire;
    const wk_moment moment = wk_life_moment(history, (from + to) / 2);
    wk_feed feed = {.times = {from, to},
                    .radius = (float)wk_number(settings->size.present ? &settings->size : &system->size, &moment) / 2,
                    .soot = (float)wk_number(&settings->soot, &moment),
                    .heat = (float)wk_number(&settings->heat, &moment)};
    wk_put3(feed.ends[0], 1, wk_passage_at(history, from).position);
    wk_put3(feed.ends[1], 1, wk_passage_at(history, to).position);
    const wk_amount *amounts = settings->fuel.items;
    for (int index = 0; index < settings->fuel.count; index++) {
        feed.fuel[amounts[index].fuel] = (float)wk_number(&amounts[index].share, &moment);
    }
    return feed;
}

static bool list_path(wk_particles *particles, const wk_system *system, const wk_history *history, double voxel_size)
{
    const double length = (double)length3(minus3(history->ends[1].position, history->ends[0].position));
    const int pieces = (int)wk_clamp(ceil(length / (WK_LONGEST_FEED * voxel_size)), 1, MOST_PIECES);
    const double seconds = (history->times[1] - history->times[0]) / pieces;
    if (!wk_grow(&particles->machine->budget, &particles->feeds,
                 (size_t)(particles->feed_count + pieces) * sizeof(wk_feed))) {
        return false;
    }
    for (int piece = 0; piece < pieces; piece++) {
        const double from = history->times[0] + piece * seconds;
        wk_feed feed = feed_of(system, history, from, from + seconds);
        float all = feed.soot + feed.heat;
        for (int fuel = 0; fuel < WK_MOST_FUELS; fuel++) {
            all += feed.fuel[fuel];
        }
        if (all > 0) {
            ((wk_feed *)particles->feeds.data)[particles->feed_count++] = feed;
        }
    }
    return true;
}

bool wk_list_feeds(wk_particles *particles, double voxel_size)
{
    const wick_scene *scene = particles->take->scene;
    particles->feed_count = 0;
    for (int system = 0; system < scene->particles.count; system++) {
        const wk_swarm *swarm = &particles->broods[system].swarm;
        for (int which = 0; which < swarm->block_count && wk_system_at(scene, system)->feeds_fire.item.node != NULL;
             which++) {
            wk_block *block = wk_block_at(swarm, which);
            for (int index = 0; index < block->count; index++) {
                const wk_history history = wk_history_of(particles, swarm, block, index);
                if (!list_path(particles, wk_system_at(scene, system), &history, voxel_size)) {
                    return false;
                }
            }
        }
    }
    return true;
}
