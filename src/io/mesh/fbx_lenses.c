/* An FBX camera's lens is an object of its own, of which Assimp reads only the first angle. */
#include "io/mesh/fbx_records.h"

#define TICKS_PER_SECOND 46186158000.0
#define INCH 25.4 /* millimetres */

static const wk_fbx_record *find_object(const wk_fbx_record *record, const char *kind, int64_t id)
{
    while (record != NULL && !(wk_span_is(record->name, kind) && record->values->integer == id)) {
        record = record->next;
    }
    return record;
}

/* The next connection to an object, or to that property of it. */
static const wk_fbx_record *find_link(const wk_fbx_record *record, int64_t to, const char *property)
{
    while (record != NULL && !(wk_span_is(record->name, "C") && record->values[2].integer == to &&
                               (property == NULL || wk_span_is(record->values[3].text, property)))) {
        record = record->next;
    }
    return record;
}

#define EACH_LINK(link, records, to, property) \
    for (const wk_fbx_record *link = find_link(records, to, property); (link) != NULL; \
         (link) = find_link((link)->next, to, property))

/* A name is "Model::name" in a text, and else the name, a 0, a 1 and "Model". */
static bool is_named(const wk_fbx_record *model, const char *name)
{
    wk_span text = model->values[1].text;
    if (wk_span_size(text) < 7) {
        return false;
    }
    const bool classed = memcmp(text.start, "Model::", 7) == 0;
    return wk_span_is((wk_span){text.start + (classed ? 7 : 0), text.end - (classed ? 0 : 7)}, name);
}

static const wk_fbx_record *find_lens(const wk_fbx_record *records, const char *name)
{
    for (const wk_fbx_record *model = records; model != NULL; model = model->next) {
        if (!wk_span_is(model->name, "Model") || !is_named(model, name)) {
            continue;
        }
        EACH_LINK (link, records, model->values->integer, NULL) {
            const wk_fbx_record *lens = find_object(records, "NodeAttribute", link->values[1].integer);
            if (lens != NULL) {
                return lens;
            }
        }
    }
    return NULL;
}

/* What an object leaves out, it takes from a template before it. */
static double property_of(const wk_fbx_record *records, const wk_fbx_record *object, const char *name)
{
    for (const wk_fbx_record *own = object->next; own != NULL && wk_span_is(own->name, "P"); own = own->next) {
        if (wk_span_is(own->values->text, name)) {
            return own->values[4].number;
        }
    }
    for (; records != NULL && !wk_span_is(records->name, "NodeAttribute"); records = records->next) {
        if (wk_span_is(records->name, "P") && wk_span_is(records->values->text, name)) {
            return records->values[4].number;
        }
    }
    return 0;
}

/* Of several takes, the one with the most keys counts. */
static wick_status read_curve(const wk_import *in, const wk_fbx_record *object, double unit, wk_curve *curve)
{
    const wk_fbx_record *times = object->next;
    if (times == NULL || times->next == NULL || !wk_span_is(times->name, "KeyTime")) {
        return WICK_OK;
    }
    wk_curve made = {.width = 1, .stride = 1};
    double *numbers = NULL;
    float *values;
    int count = 0;
    WK_TRY(wk_decode_fbx_array(in->file, times, &made.times, &made.count));
    WK_TRY(wk_decode_fbx_array(in->file, times->next, &numbers, &count));
    made.count = count < made.count ? count : made.count;
    WK_ALLOCATE(in->file, values, made.count);
    bool changes = false;
    for (int key = 0; key < made.count; key++) {
        made.times[key] = made.times[key] / TICKS_PER_SECOND + wk_start_of_takes(in);
        values[key] = (float)(numbers[key] * unit);
        changes |= values[key] != *values;
        if (key > 0 && !(made.times[key] >= made.times[key - 1])) {
            return WK_CANNOT_READ(in->file, "a lens's key at %g s is out of order", made.times[key]);
        }
    }
    made.values = values;
    *curve = changes && made.count > curve->count ? made : *curve;
    return WICK_OK;
}

static wick_status read_lens(const wk_import *in, const wk_fbx_record *records, const wk_fbx_record *object,
                             wk_joint_camera *camera)
{
    static const char *const names[WK_LENS_CURVES] = {[WK_FOCAL_LENGTH] = "FocalLength", "FilmOffsetX", "FilmOffsetY"};
    wick_lens *lens = &camera->lens;
    lens->focal_length = (float)property_of(records, object, names[WK_FOCAL_LENGTH]);
    lens->sensor = (float)(INCH * property_of(records, object, "FilmWidth"));
    for (int which = WK_FOCAL_LENGTH; which < WK_LENS_CURVES && lens->focal_length > 0 && lens->sensor > 0; which++) {
        if (which != WK_FOCAL_LENGTH) {
            lens->shift[which - WK_SHIFT_X] = (float)(INCH * property_of(records, object, names[which])) / lens->sensor;
        }
        EACH_LINK (node, records, object->values->integer, names[which]) {
            const wk_fbx_record *link = find_link(records, node->values[1].integer, NULL);
            const wk_fbx_record *curve =
                link != NULL ? find_object(records, "AnimationCurve", link->values[1].integer) : NULL;
            WK_TRY(curve != NULL ? read_curve(in, curve, which == WK_FOCAL_LENGTH ? 1 : INCH, &camera->curves[which])
                                 : WICK_OK);
        }
    }
    return WICK_OK;
}

wick_status wk_read_fbx_lenses(const wk_import *in)
{
    wk_fbx_record *records = NULL;
    WK_TRY(wk_list_fbx_records(in->file, &records));
    for (wk_joint *joint = in->rig->joints; joint < in->rig->joints + in->rig->count; joint++) {
        const wk_fbx_record *lens = joint->camera.present ? find_lens(records, joint->name) : NULL;
        WK_TRY(lens != NULL ? read_lens(in, records, lens, &joint->camera) : WICK_OK);
    }
    return WICK_OK;
}
