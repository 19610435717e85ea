/* A device's tiles as packets: on their way to or from the host, or kept there as a snapshot. */
#include "fluid/stages.h"
#include "fluid/tiling/args.h"
#include "fluid/tiling/reach.h"

#include <string.h>

static wk_tile_transfer_args transfer_of(const wk_fire *fire, const wk_buffer *packets, int count)
{
    const int end = fire->step.layout.kept_end > 0 ? fire->step.layout.kept_end : fire->grid.end_channel;
    wk_tile_transfer_args args = {&fire->far, packets->data, count, 0};
    for (int channel = wk_first_kept(&fire->grid); channel < end; channel = wk_next_kept(channel)) {
        args.channels++;
    }
    return args;
}

static bool start_transfer(const wk_fire *fire, wk_buffer *packets, int count, wk_tile_transfer_args *args)
{
    *args = transfer_of(fire, packets, count);
    const bool reserved = wk_reserve(&fire->machine->budget, packets, (size_t)count * wk_packet_bytes(args));
    args->packets = packets->data;
    return reserved;
}

static bool pack_tiles(const wk_fire *fire, wk_buffer *packets, wk_tile_transfer_args *args)
{
    const bool started = start_transfer(fire, packets, fire->far.count, args);
    WK_RUN(fire->machine, pack_packet, args, started ? args->count : 0);
    return started;
}

static size_t vent_bytes(const wk_fire *fire)
{
    return (size_t)fire->vent_count * sizeof(wk_vent);
}

/* Into the fire's host grid, and its vents too. */
static bool fetch_packets(wk_fire *fire, const wk_tile_transfer_args *args)
{
    wk_fetch(fire->machine, args->packets, (size_t)args->count * wk_packet_bytes(args));
    wk_fetch(fire->machine, fire->vents.data, vent_bytes(fire));
    wk_grid_clear(&fire->grid);
    for (int index = 0; index < args->count; index++) {
        wk_packet *packet = wk_packet_at(args, index);
        const int slot = wk_grid_touch(&fire->grid, packet->at);
        if (slot == 0) {
            return false;
        }
        memcpy(wk_tile_header(&fire->grid.tiles[slot]), packet->info, sizeof packet->info);
        EACH_PACKED_CHANNEL (part, channel, args) {
            memcpy(wk_channel(&fire->grid.tiles[slot], channel), wk_packed_channel(packet, part),
                   sizeof(float[WK_VOXELS]));
        }
    }
    return true;
}

bool wk_fetch_tiles(wk_fire *fire)
{
    wk_tile_transfer_args args;
    fire->fetched = pack_tiles(fire, &fire->packets, &args) && fetch_packets(fire, &args);
    return fire->fetched;
}

bool wk_send_tiles(wk_fire *fire)
{
    wk_tile_transfer_args args;
    wk_tile_box box = wk_no_tiles();
    if (!start_transfer(fire, &fire->packets, fire->grid.count, &args)) {
        return false;
    }
    for (int index = 0; index < args.count; index++) {
        const wk_tile *tile = wk_tile_in_order(&fire->grid, index);
        const int32_t *at = tile->at;
        wk_packet *packet = wk_packet_at(&args, index);
        memcpy(packet->at, at, sizeof tile->at);
        memcpy(packet->info, wk_tile_header(tile), sizeof packet->info);
        EACH_PACKED_CHANNEL (part, channel, &args) {
            memcpy(wk_packed_channel(packet, part), wk_channel(tile, channel), sizeof(float[WK_VOXELS]));
        }
        box = wk_joined_tiles(box, (wk_tile_box){{at[0], at[1], at[2]}, {at[0], at[1], at[2]}});
    }
    wk_send(fire->machine, args.packets, (size_t)args.count * wk_packet_bytes(&args));
    fire->fetched = wk_unpack_tiles(fire, &args, box);
    return fire->fetched;
}

static size_t stocked_bytes(const wk_fire *fire)
{
    return (size_t)fire->instance->scene->fire.sources.count * sizeof(bool);
}

bool wk_take_snapshot(wk_fire *fire)
{
    wk_snapshot *snapshot = &fire->snapshot;
    wk_budget *budget = &fire->machine->budget;
    wk_tile_transfer_args args;
    if (!wk_reserve(budget, &snapshot->vents, vent_bytes(fire)) ||
        !wk_reserve(budget, &snapshot->stocked, stocked_bytes(fire))) {
        return false;
    }
    snapshot->tile_count = fire->far.count;
    snapshot->tiles = fire->far.count > 0 ? fire->summary.tiles : wk_no_tiles();
    snapshot->vent_count = fire->vent_count;
    snapshot->last_dt = fire->last_dt;
    snapshot->oxygen = fire->step.oxygen;
    snapshot->has_floor = fire->has_floor;
    memcpy(snapshot->wind, fire->step.wind, sizeof snapshot->wind);
    memcpy(snapshot->stocked.data, fire->stocked.data, stocked_bytes(fire));
    return wk_move(fire->machine, snapshot->vents.data, fire->vents.data, vent_bytes(fire)) &&
           pack_tiles(fire, &snapshot->packets, &args);
}

static void recall_numbers(wk_fire *fire)
{
    const wk_snapshot *snapshot = &fire->snapshot;
    fire->vent_count = snapshot->vent_count;
    fire->last_dt = snapshot->last_dt;
    fire->has_floor = snapshot->has_floor;
    fire->step.floor = wk_floor_is_near(fire);
    fire->step.oxygen = snapshot->oxygen;
    memcpy(fire->step.wind, snapshot->wind, sizeof snapshot->wind);
}

bool wk_restore_snapshot(wk_fire *fire)
{
    const wk_snapshot *snapshot = &fire->snapshot;
    const wk_tile_transfer_args args = transfer_of(fire, &snapshot->packets, snapshot->tile_count);
    recall_numbers(fire);
    memcpy(fire->stocked.data, snapshot->stocked.data, stocked_bytes(fire));
    fire->fetched = fire->joined = false;
    if (!wk_move(fire->machine, fire->vents.data, snapshot->vents.data, vent_bytes(fire)) ||
        !wk_unpack_tiles(fire, &args, snapshot->tiles)) {
        return false;
    }
    wk_summarize_tiles(fire);
    return true;
}

bool wk_fetch_snapshot(const wk_fire *fire, wk_fire *earlier)
{
    const wk_snapshot *snapshot = &fire->snapshot;
    const wk_tile_transfer_args args = transfer_of(fire, &snapshot->packets, snapshot->tile_count);
    *earlier = *fire;
    earlier->grid = (wk_grid){0};
    earlier->vents = snapshot->vents;
    earlier->stocked = snapshot->stocked;
    recall_numbers(earlier);
    return wk_grid_start(&earlier->grid, &fire->machine->budget, fire->grid.first_channel, fire->grid.end_channel) &&
           fetch_packets(earlier, &args);
}
