/* Links each ribbon's particles in order of birth. */
#define WK_ONE_LANE

#include "base/sort.h"
#include "compute/work_group.h"
#include "particles/args.h"

WK_KERNEL(key_strands, wk_ribbon_args, args)
{
    EACH_OF_BATCH (index, args->count) {
        args->entries[index] = wk_entry(args->style_data[index].strand, index);
    }
}

static int in_strand(const wk_ribbon_args *args, int rank, int other)
{
    const bool found = other >= 0 && other < args->count && args->entries[rank] >> 32 == args->entries[other] >> 32;
    return found ? wk_entry_index(args->entries[other]) : -1;
}

WK_KERNEL(link_strands, wk_ribbon_args, args)
{
    EACH_OF_BATCH (rank, args->count) {
        const int newer = in_strand(args, rank, rank + 1);
        args->links[wk_entry_index(args->entries[rank])] = (wk_link){in_strand(args, rank, rank - 1), newer, newer < 0};
    }
}

/* Gives the ribbons so far other strands than the next births will have. An item is a block. */
WK_KERNEL(cut_strands, wk_jump_args, args)
{
    wk_block *block = wk_block_at(args->storage, item);
    EACH_STRIDED (index, 0, block->count) {
        ((wk_stored_word *)wk_array(block, args->storage->channels.strand))[index] += 0x9e3779b9U;
    }
}
