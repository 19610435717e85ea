/* Puts a launch's arguments into the stage, with offsets in place of their pointers. compute/record.h has the scheme.
 */
#include "base/maths.h"
#include "compute/opencl/stream_parts.h"

#include <string.h>

#define WORD sizeof(uint64_t)

static uint64_t *words_of(const wk_draft *draft)
{
    return draft->words.data;
}

static uint8_t *kinds_of(const wk_draft *draft)
{
    return draft->kinds.data;
}

/* Returns the first of the copy's words. */
static size_t append(wk_stream *stream, wk_draft *draft, const void *bytes, size_t size)
{
    const size_t first = draft->count;
    const size_t end = first + (size + WORD - 1) / WORD;
    /* The arguments' kinds will follow their words. */
    if (!wk_grow(&stream->own, &draft->words, end * (WORD + 1)) || !wk_grow(&stream->own, &draft->kinds, end)) {
        (void)WK_NO_MEMORY(&stream->failure);
        return first;
    }
    words_of(draft)[end - 1] = 0;
    memcpy(words_of(draft) + first, bytes, size);
    memset(kinds_of(draft) + first, WK_AS_IT_IS, end - first);
    draft->count = end;
    return first;
}

static void set_word(const wk_stream *stream, wk_draft *draft, size_t word, int kind, uint64_t value)
{
    if (wk_works(stream)) {
        words_of(draft)[word] = value;
        kinds_of(draft)[word] = (uint8_t)kind;
    }
}

/* Which of the launch's buffers that is. The first holds the stage and the scene. */
static int slot_of(wk_stream *stream, cl_mem memory)
{
    wk_command *command = &stream->commands[stream->command_count];
    int slot = 0;
    while (slot < command->buffer_count && command->buffers[slot] != memory) {
        slot++;
    }
    if (slot == wk_buffer_slots(stream->device)) {
        wk_check_stream(stream, CL_OUT_OF_RESOURCES, "taking arguments");
        return 0;
    }
    command->buffers[slot] = memory;
    command->buffer_count = wk_max(command->buffer_count, slot + 1);
    return slot;
}

static void bind_buffer(wk_stream *stream, wk_draft *draft, size_t word, const void *pointer)
{
    const wk_allocation piece = wk_piece_at(stream, pointer);
    const int slot = piece.memory != NULL ? slot_of(stream, piece.memory) : 0;
    if (slot != 0 && draft == &stream->records) {
        wk_check_stream(stream, CL_INVALID_ARG_VALUE, "taking a record that points outside the scene");
    }
    set_word(stream, draft, word, piece.memory != NULL ? WK_IN_BUFFER + slot : WK_AS_IT_IS, piece.offset);
}

/* Makes the last records' pointers count from `by` bytes farther on. */
static void move_origin(wk_draft *draft, size_t first, size_t by)
{
    for (size_t word = first; word < draft->count; word++) {
        words_of(draft)[word] -= kinds_of(draft)[word] != WK_AS_IT_IS ? by : 0;
    }
}

/* Moves the last words of a draft to the stage, unless those of that address are there already. Returns their offset in
 * the first buffer. */
static size_t place(wk_stream *stream, wk_draft *draft, size_t first, size_t size, const void *address)
{
    const bool relative = draft == &stream->records;
    const size_t start = stream->constants.offset + stream->scene_bytes;
    const size_t room = (size + WK_CACHE_LINE - 1) / WK_CACHE_LINE * WK_CACHE_LINE;
    char *stage = stream->stage.data;
    wk_staged *last = &stream->remembered[((uintptr_t)address * 0x9e3779b97f4a7c15U >> 32) % WK_REMEMBERED];
    if (!wk_works(stream) || stream->overflowed) {
        return 0;
    }
    move_origin(draft, first, relative ? start + last->offset : 0);
    if (last->size != size || memcmp(stage + last->offset, words_of(draft) + first, size) != 0) {
        stream->overflowed = stream->staged + room > stream->stage.size;
        if (stream->overflowed) {
            return 0;
        }
        move_origin(draft, first, relative ? stream->staged - last->offset : 0);
        *last = (wk_staged){stream->staged, size};
        memcpy(stage + stream->staged, words_of(draft) + first, size);
        stream->staged += room;
    }
    draft->count = first;
    return start + last->offset;
}

static void bind_members(wk_stream *stream, const wk_record_type *type, const char *record, size_t word);

/* Appends copies of the records to the draft of their kind, and returns the first word. */
static size_t draft_records(wk_stream *stream, const wk_record_type *type, const char *records, size_t size)
{
    const size_t first =
        append(stream, type != NULL && type->is_arguments ? &stream->arguments : &stream->records, records, size);
    for (size_t done = 0; type != NULL && done < size && wk_works(stream); done += type->size) {
        bind_members(stream, type, records + done, first + done / WORD);
    }
    return first;
}

static void bind_pointer(wk_stream *stream, wk_draft *draft, size_t word, const wk_member *member, const char *record)
{
    const wk_record_type *type = member->type != NULL ? member->type() : NULL;
    const char *target = *(const void *const *)(record + member->offset);
    const int count = member->count_offset < 0 ? 1 : *(const int *)(record + member->count_offset);
    const size_t size = target != NULL ? (size_t)count * member->size : 0;
    const bool is_arguments = type != NULL && type->is_arguments;
    if (size == 0) {
        set_word(stream, draft, word, is_arguments ? WK_NO_ARGUMENTS : WK_AS_IT_IS, 0);
        return;
    }
    const size_t first = draft_records(stream, type, target, size);
    if (is_arguments) {
        set_word(stream, draft, word, WK_IN_ARGUMENTS, first * WORD);
        return;
    }
    for (size_t own = first; own < stream->records.count; own++) {
        words_of(&stream->records)[own] -= kinds_of(&stream->records)[own] != WK_AS_IT_IS ? (own - first) * WORD : 0;
    }
    set_word(stream, draft, word, WK_IN_BUFFER, place(stream, &stream->records, first, size, target));
}

static void bind_members(wk_stream *stream, const wk_record_type *type, const char *record, size_t word)
{
    wk_draft *draft = type->is_arguments ? &stream->arguments : &stream->records;
    for (const wk_member *member = type->members; member->kind != WK_NO_MEMBER && !stream->overflowed; member++) {
        const size_t end = member->offset + member->size;
        if (member->kind == WK_POINTED_TO) {
            bind_pointer(stream, draft, word + member->offset / WORD, member, record);
        }
        for (size_t at = member->offset; at < end && member->kind == WK_BUFFERS; at += WORD) {
            bind_buffer(stream, draft, word + at / WORD, *(const void *const *)(record + at));
        }
        for (size_t at = member->offset; at < end && member->kind == WK_EMBEDDED; at += member->type()->size) {
            bind_members(stream, member->type(), record + at, word + at / WORD);
        }
    }
}

void wk_bind_arguments(wk_stream *stream, const wk_record_type *type, const void *args)
{
    wk_command *command = &stream->commands[stream->command_count];
    wk_draft *draft = &stream->arguments;
    stream->overflowed = false;
    draft->count = stream->records.count = 0;
    slot_of(stream, stream->constants.memory);
    draft_records(stream, type, args, type->size);
    if (wk_works(stream)) {
        command->words = (cl_uint)draft->count;
        memcpy(words_of(draft) + draft->count, kinds_of(draft), draft->count);
        command->offset = place(stream, draft, 0, draft->count * (WORD + 1), args);
    }
}
