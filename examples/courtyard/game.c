/* A courtyard with a live fire in a brazier. The arrow keys walk around it, and the space bar throws a flare.
 *
 *     courtyard [SCENE SECONDS PICTURE.bmp]
 *
 * With arguments, that scene burns in place of the brazier's, as it is written, and a picture is saved. */
#include "effects.h"

#include <SDL.h>
#include <math.h>

#define FIRE_BUDGET 4.0 /* milliseconds */
#define STEP (1.0 / 60)
#define FOV 40.0f
#define DISTANCE 4.0f

static const char brazier[] =
    "fire:\n"
    "  voxel_size: 0.012\n"
    "  bounds: {min: [-0.4, -0.4, 0.3], max: [0.4, 0.4, 2]}\n"
    "  floor: false\n"
    "  sources: {coals: {shape: {type: disc, radius: 0.17}, position: [0, 0, 0.5], fuel: wood, power: 70}}\n"
    "particles:\n"
    "  embers: {parent: {fire: flame}, rate: 40, life: 1, follow_fire: 4, speed: 0.6, spread: 180, size: 0.006,\n"
    "           color: {over_life: {0: '#ffa040', 1: '#ff300000'}}, brightness: 2, draw: {style: streak}}\n"
    "render: {photons: {strength: 8}}\n";

static const char flare[] =
    "particles:\n"
    "  trail: {rate: 120, stop: 0.9, life: 0.25, size: {over_life: {0: 0.05, 1: 0}}, color: [3, 0.5, 0.3],\n"
    "          draw: {style: ribbon, blend: add, falloff: linear}}\n"
    "  smoke: {rate: 60, stop: 0.9, life: 1.2, size: {over_life: {0: 0.05, 1: 0.4}}, angle: {mean: 0, vary: 180},\n"
    "          random_velocity: 0.1, color: {over_life: {0: '#80605080', 1: '#40404800'}}, draw: {sprite: puff}}\n"
    "  sparks: {count: 300, start: 0.9, life: {mean: 0.9, vary: 0.5}, speed: {mean: 3, vary: 2}, spread: 180,\n"
    "           gravity: [0, 0, -9.8], drag: 1, size: 0.012, bounce: {restitution: 0.4},\n"
    "           color: {over_life: {0: [6, 3, 1], 1: [1, 0.1, 0, 0]}}, draw: {style: streak}}\n"
    "  chips: {count: 20, start: 0.9, life: 3, speed: 2, spread: 90, gravity: [0, 0, -9.8], spin: 400, size: 0.06,\n"
    "          bounce: {restitution: 0.3, friction: 0.6}, color: 0.04, draw: {style: mesh}}\n"
    "solids: {floor: {shape: {type: plane}}}\n";

/* The middle and the size of each box. */
static const float level[][6] = {{0, -0.1f, 0, 12, 0.2f, 12},      {0, 1.5f, -5, 12, 3, 0.3f},
                                 {0, 0.44f, 0, 0.5f, 0.12f, 0.5f}, {0, 0.19f, 0, 0.2f, 0.38f, 0.2f},
                                 {-1.5f, 1.5f, -1, 0.3f, 3, 0.3f}, {1.5f, 1.5f, -1, 0.3f, 3, 0.3f}};

static const char level_vertex[] =
    "uniform mat4 view_projection; uniform vec3 middle, size;\n"
    "layout(location = 0) in vec3 corner; out vec3 world;\n"
    "void main() { world = middle + size * (corner - 0.5); gl_Position = view_projection * vec4(world, 1); }\n";

static const char level_fragment[] =
    "precision highp float; uniform vec3 light, lamp; in vec3 world; out vec4 shown;\n"
    "void main() {\n"
    "    vec3 normal = normalize(cross(dFdx(world), dFdy(world))), way = lamp - world;\n"
    "    vec3 irradiance = light * max(dot(normal, normalize(way)), 0.0) / max(dot(way, way), 0.2);\n"
    "    shown = vec4(0.3 * (irradiance / 3.14159 + vec3(0.02, 0.025, 0.04)), 1);\n"
    "}\n";

typedef struct game {
    effect_set fire, flares;
    float angle;                                     /* of the player, about the fire */
    float throws[MOST_EFFECTS], times[MOST_EFFECTS]; /* each flare's angle, and its seconds in the air */
    int thrown;
    GLuint level_program, tone_map;
    mesh cube;
    wick_error error;
} game;

static void draw_level(const game *own, const float view_projection[16])
{
    static const float corners[8][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0},
                                        {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};
    static const GLuint indices[] = {0, 1, 2, 1, 2, 3, 4, 5, 6, 5, 6, 7, 0, 1, 4, 1, 4, 5,
                                     2, 3, 6, 3, 6, 7, 0, 2, 4, 2, 4, 6, 1, 3, 5, 3, 5, 7};
    const GLuint program = own->level_program;
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "view_projection"), 1, false, view_projection);
    glUniform3fv(glGetUniformLocation(program, "light"), 1, own->fire.fire.light);
    glUniform3fv(glGetUniformLocation(program, "lamp"), 1, own->fire.fire.light_position);
    fill_mesh(own->cube, corners, 8, indices, 36);
    for (size_t box = 0; box < SDL_arraysize(level); box++) {
        glUniform3fv(glGetUniformLocation(program, "middle"), 1, level[box]);
        glUniform3fv(glGetUniformLocation(program, "size"), 1, level[box] + 3);
        draw_triangles(0, 36);
    }
}

static bool draw(game *own, const char *path)
{
    const float sine = sinf(own->angle);
    const float cosine = cosf(own->angle);
    const wick_view view = {
        sizeof view, {DISTANCE * sine, 1, DISTANCE * cosine}, {-sine, 0, -cosine}, {0, 1, 0}, FOV, 0, {WIDTH, HEIGHT}};
    float view_projection[16];
    find_view_projection(view.position, view.forward, FOV, view_projection);
    begin_frame();
    draw_level(own, view_projection);
    copy_depth();
    for (int turn = 0; turn < 2; turn++) {
        effect_set *set = turn == 0 ? &own->flares : &own->fire;
        const wick_drawing *drawing = NULL;
        if (wick_batcher_fill(set->batcher, set->effects, set->count, &view, &drawing, &own->error) != WICK_OK) {
            return false;
        }
        draw_effects(set, drawing, view_projection);
    }
    return end_frame(own->tone_map, path);
}

/* A flare flies in an arc, from beside the player to beyond the fire. */
static wick_pose flight_of(const game *own, int index)
{
    const float time = fminf(own->times[index], 0.9f);
    const float out = 2.5f - 3.5f * time;
    const float angle = own->throws[index];
    return (wick_pose){.position = {out * sinf(angle) + 0.8f * cosf(angle), 0.6f + time * (4.2f - 4.6f * time),
                                    out * cosf(angle) - 0.8f * sinf(angle)}};
}

static bool throw_flare(game *own)
{
    const int index = own->thrown % MOST_EFFECTS;
    own->throws[index] = own->angle;
    own->times[index] = 0;
    return wick_effect_restart(own->flares.effects[index], (uint32_t)own->thrown++, &own->error) == WICK_OK;
}

static bool step(game *own, double seconds)
{
    const int flying = SDL_min(own->thrown, MOST_EFFECTS);
    for (int index = 0; index < flying; index++) {
        own->times[index] += (float)seconds;
        const wick_pose pose = flight_of(own, index);
        wick_effect_move(own->flares.effects[index], &pose, NULL);
    }
    return wick_effects_step(own->flares.effects, flying, seconds, &own->error) == WICK_OK &&
           wick_effects_step(own->fire.effects, own->fire.count, seconds, &own->error) == WICK_OK;
}

static bool play(game *own)
{
    for (Uint64 last = SDL_GetTicks64();;) {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
            if (event.type == SDL_QUIT || key == SDLK_ESCAPE || (key == SDLK_SPACE && !throw_flare(own))) {
                return own->error.status == WICK_OK;
            }
        }
        const Uint64 now = SDL_GetTicks64();
        const double seconds = fmin((double)(now - last) / 1000, 3 * STEP);
        const Uint8 *keys = SDL_GetKeyboardState(NULL);
        own->angle += (float)seconds * (float)(keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT]);
        last = now;
        if (!step(own, seconds) || !draw(own, NULL)) {
            return false;
        }
    }
}

/* The level takes the fire's light of the frame before, so the last is drawn twice. */
static bool photograph(game *own, double seconds, const char *path)
{
    const double frame = 1 / wick_scene_describe(own->fire.scene)->fps;
    bool going = true;
    for (long left = lround(seconds / frame); left > 0 && going; left--) {
        going = step(own, frame);
    }
    return going && draw(own, NULL) && draw(own, path);
}

static void unload(effect_set *set)
{
    for (int index = 0; index < set->count; index++) {
        wick_effect_destroy(set->effects[index]);
    }
    wick_batcher_destroy(set->batcher);
    wick_scene_destroy(set->scene);
}

int main(int count, char **arguments)
{
    static game own;
    char *given = count == 4 ? SDL_LoadFile(arguments[1], NULL) : NULL;
    bool going = count == 1 || given != NULL;
    going = going && open_window("Courtyard") &&
            load_effects(&own.fire, given != NULL ? given : brazier, 1, given != NULL ? HUGE_VAL : FIRE_BUDGET,
                         &own.error) &&
            load_effects(&own.flares, flare, MOST_EFFECTS, FIRE_BUDGET, &own.error);
    if (going) {
        own.level_program = link_program(level_vertex, level_fragment);
        own.tone_map = link_program(wick_shader("screen.vert"), wick_shader("tone_map.frag"));
        own.cube = new_mesh((const int[]){3, 0});
        going = given != NULL ? photograph(&own, SDL_atof(arguments[2]), arguments[3]) : play(&own);
    }
    if (!going) {
        SDL_Log("%s", count != 1 && count != 4      ? "usage: courtyard [SCENE SECONDS PICTURE.bmp]"
                      : own.error.status != WICK_OK ? own.error.message
                                                    : SDL_GetError());
    }
    unload(&own.fire);
    unload(&own.flares);
    SDL_free(given);
    close_window();
    return going ? 0 : 1;
}
