/* What the editor does to a scene's text, with no window. */
#include "model/space.h"
#include "model/things.h"
#include "model/values.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_THINGS 128
#define STEPS 40

typedef struct listing {
    char paths[MOST_THINGS][WICK_LONGEST_PATH];
    int count;
} listing;

static void list_thing(void *context, const wick_key *key)
{
    listing *own = context;
    if (key->kind == WICK_ITEM && key->given && own->count < MOST_THINGS) {
        memcpy(own->paths[own->count++], key->path, sizeof key->path);
    }
}

static const listing *things_in(const document *own)
{
    static listing found;
    found.count = 0;
    wick_scene_visit_every_key(own->scene, 1, list_thing, &found);
    return &found;
}

static void settle(document *own)
{
    finish_reading(own);
    if (own->problem.status != WICK_OK) {
        fail_msg("%s\n%s", own->problem.message, text_of(own));
    }
}

static document *opened(const char *text)
{
    document *own = open_document("a.yaml", text, &(wick_error){0});
    assert_non_null(own);
    settle(own);
    return own;
}

static int drawn(uint32_t *seed, int count)
{
    *seed = *seed * 1664525 + 1013904223;
    return (int)(*seed >> 8) % count;
}

/* The campfire has anchors, merges, comments and things that ride on others. */
TEST(any_things_may_be_copied_renamed_and_deleted_and_all_is_undone)
{
    const char *first = wick_preset_named("campfire")->text;
    for (uint32_t seed = 1; seed <= 3; seed++) {
        uint32_t luck = seed;
        document *own = opened(first);
        for (int step = 0; step < STEPS; step++) {
            char path[WICK_LONGEST_PATH];
            char made[WICK_LONGEST_PATH];
            char name[32];
            const int before = things_in(own)->count;
            memcpy(path, things_in(own)->paths[drawn(&luck, before)], sizeof path);
            snprintf(name, sizeof name, "%d: #\xc3\xa9 [x]", step);
            const int action = strstr(path, "forces") != NULL      ? 0
                               : strstr(path, "particles") == path ? 1
                                                                   : drawn(&luck, 3);
            const bool done = action == 0   ? copy_thing(own, path, made)
                              : action == 1 ? rename_thing(own, path, name, made)
                                            : delete_thing(own, path);
            settle(own);
            assert_true(done);
            assert_int_equal(things_in(own)->count, before + 1 - action);
            assert_non_null(strstr(text_of(own), "# Stretching a short cylinder"));
        }
        for (int step = 0; step < STEPS; step++) {
            travel(own, -1);
        }
        assert_string_equal(text_of(own), first);
        assert_false(is_modified(own) || can_travel(own, -1));
        close_document(own);
    }
}

TEST(every_starter_fits_an_empty_scene_and_one_of_the_papers_and_can_be_deleted)
{
    const char *const scenes[] = {"duration: 1\n", wick_preset_named("paper-fixed")->text};
    for (int index = 0; index < COUNT(scenes); index++) {
        document *own = opened(scenes[index]);
        char made[WICK_LONGEST_PATH] = "";
        for (const starter *start = starters; start->label != NULL; start++) {
            const int before = things_in(own)->count;
            if (start->keys != NULL) {
                assert_true(
                    add_thing(own, start, start->kind == FORCE && before % 2 == 0 ? "particles.sparks" : "", made));
                settle(own);
                assert_true(things_in(own)->count > before);
            }
        }
        while (index == 0 && things_in(own)->count > 0) {
            const listing *left = things_in(own);
            memcpy(made, left->paths[left->count - 1], sizeof made);
            assert_true(delete_thing(own, made));
            settle(own);
        }
        close_document(own);
    }
}

static void keep_piece(void *pieces, const char *text)
{
    add_string(pieces, "%s", text);
}

TEST(the_keys_that_come_first_are_in_the_reference)
{
    static char page[1 << 18];
    strings pieces = {0};
    wick_write_reference(keep_piece, &pieces);
    size_t used = 0;
    for (int index = 0; index < pieces.count && used < sizeof page; index++) {
        used += (size_t)snprintf(page + used, sizeof page - used, "%s", pieces.list[index]);
    }
    free_list(pieces.list);
    for (const group *each = groups; each->label != NULL; each++) {
        for (const char *name = each->first_keys + 1; *name != '\0'; name += strcspn(name, ". ") + 1) {
            char row[64];
            snprintf(row, sizeof row, "\n| `%.*s`", (int)strcspn(name, ". "), name);
            assert_non_null(strstr(page, row));
        }
    }
}

TEST(a_bad_edit_is_taken_back_and_a_drag_is_one_revision)
{
    document *own = opened("fps: 24 # film\n");
    for (int fps = 25; fps < 30; fps++) {
        strings steps = {0};
        add_string(&steps, "fps=%d", fps);
        assert_true(edit_document(own, steps));
        settle(own);
    }
    strings steps = {0};
    add_string(&steps, "seed=many");
    edit_document(own, steps);
    finish_reading(own);
    assert_non_null(strstr(own->problem.message, "seed"));
    assert_string_equal(text_of(own), "fps: 29 # film\n");
    travel(own, -1);
    assert_false(is_modified(own));
    close_document(own);
}

static void set(document *own, const char *setting)
{
    strings steps = {0};
    add_string(&steps, "%s", setting);
    own->in_gesture = false;
    edit_document(own, steps);
    finish_reading(own);
}

static void save_outside(document *own, const char *text)
{
    SUCCEED(wick_write_bytes(own->path, text, strlen(text), &error));
    finish_reading(own);
}

TEST(edits_are_laid_over_a_changed_file_and_those_that_do_not_fit_are_kept_aside)
{
    char path[64];
    char made[WICK_LONGEST_PATH];
    snprintf(path, sizeof path, "merged-%d.yaml", (int)getpid());
    document *own = open_document(path, "particles: {a: {rate: 1}, b: {rate: 2}}\n", &(wick_error){0});
    assert_int_equal(save_document(own, false), SAVED);
    rename_thing(own, "particles.a", "c", made);
    set(own, "particles.c.life=3");
    save_outside(own, "particles: {a: {rate: 5}, b: {rate: 2}}\n");
    assert_string_equal(text_of(own), "particles: {c: {rate: 5, life: 3}, b: {rate: 2}}\n");
    assert_int_equal(save_document(own, false), SAVED);

    set(own, "particles.b.life=4");
    save_outside(own, "particles: {c: {rate: 5, life: 3}}\n");
    assert_string_equal(text_of(own), "particles: {c: {rate: 5, life: 3}}\n");
    assert_true(is_modified(own) && strstr(own->problem.message, "Undo") != NULL);
    travel(own, -1);
    assert_non_null(strstr(text_of(own), "life: 4"));
    close_document(own);
    remove(path);
}

static void keep_axes(void *axes, const wick_placement *placement)
{
    memcpy(axes, placement->axes, sizeof placement->axes);
}

static void axes_for(vector degrees, vector axes[3])
{
    char text[200];
    snprintf(text, sizeof text, "particles: {a: {rotation: [%.12g, %.12g, %.12g]}}", degrees.v[0], degrees.v[1],
             degrees.v[2]);
    document *own = opened(text);
    wick_scene_visit_placements(own->scene, 1, keep_axes, axes);
    close_document(own);
}

TEST(the_gizmos_angles_give_the_axes_that_they_were_found_from)
{
    uint32_t luck = 7;
    for (int trial = 0; trial < 60; trial++) {
        const vector given = {
            {drawn(&luck, 1000) - 500, trial % 4 == 0 ? 90 : drawn(&luck, 1000) - 500, drawn(&luck, 1000) - 500}};
        vector axes[2][3];
        axes_for(given, axes[0]);
        const vector found = euler_angles(axes[0], given);
        axes_for(found, axes[1]);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(dot(axes[0][axis], axes[1][axis]), 1, 1e-9);
            assert_true(fabs(axes[0][0].v[2]) > 0.9999 || fabs(found.v[axis] - given.v[axis]) < 1e-4);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(any_things_may_be_copied_renamed_and_deleted_and_all_is_undone),
        RUN(every_starter_fits_an_empty_scene_and_one_of_the_papers_and_can_be_deleted),
        RUN(the_keys_that_come_first_are_in_the_reference),
        RUN(a_bad_edit_is_taken_back_and_a_drag_is_one_revision),
        RUN(edits_are_laid_over_a_changed_file_and_those_that_do_not_fit_are_kept_aside),
        RUN(the_gizmos_angles_give_the_axes_that_they_were_found_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
