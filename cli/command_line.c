#include "outputs.h"

#include <errno.h>
#include <popt.h>
#include <string.h>

static const char overview[] =
    "Fire, smoke, explosions and particles from one small scene file.\n\n"
    "  wick run SCENE [-o FILE]...   simulate, and write a film, pictures, volumes or points\n"
    "  wick view [SCENE]             open the editor\n"
    "  wick flipbook SCENE -o FILE   make a sheet of frames, and its maps, for a game\n"
    "  wick farm SCENE -o FILE...    spread the work over a Slurm cluster, or over processes\n"
    "  wick measure SCENE            sizes, speeds and counts of the effect\n"
    "  wick fit SCENE -o FILE ...    tune keys until the effect measures what is wanted\n"
    "  wick check SCENE              only read and validate\n"
    "  wick new [PRESET] [-o FILE]   list the presets, or copy one out to edit\n"
    "  wick schema                   the JSON Schema of a scene, for editors\n"
    "  wick devices                  what Wick can compute on here\n\n"
    "SCENE is a YAML, JSON or VDB file, or a preset's name: try `wick run campfire`.\n"
    "`wick COMMAND --help` lists a command's options.\n";

typedef enum scene_rule { NO_SCENE, MAY_HAVE_SCENE, NEEDS_SCENE } scene_rule;

typedef struct command {
    const char *name, *usage;
    int (*perform)(const options *given);
    struct poptOption *table;
    scene_rule scene;
} command;

/* They come before the user's own, which may undo them. */
static bool add_implied_settings(const command *chosen, options *given)
{
    bool film = chosen->perform == run_command && given->outputs == NULL;
    bool stills = false;
    for (char **name = given->outputs; name != NULL && *name != NULL; name++) {
        film |= wick_is_video(*name);
        stills |= ends_in(*name, ".png") || ends_in(*name, ".exr");
    }
    strings all = {0};
    if (film && !stills) {
        add_string(&all, "render.film=true");
    }
    if (given->preview != 0) {
        add_string(&all, "preview=true");
    }
    add_strings(&all, given->settings);
    free_list(given->settings);
    given->settings = all.list;
    return !all.failed;
}

static int parse_and_perform(const command *chosen, poptContext context, options *given)
{
    poptSetOtherOptionHelp(context, chosen->usage);
    int result = poptGetNextOpt(context);
    if (result < -1) {
        return complain(EXIT_BAD_INPUT, "%s: %s; see `wick %s --help`%s", poptBadOption(context, 0),
                        poptStrerror(result), chosen->name,
                        chosen->scene == NEEDS_SCENE ? ", or put -- before a name that starts with a dash" : "");
    }
    poptGetArg(context); /* the command's own name */
    given->scene_name = chosen->scene != NO_SCENE ? poptGetArg(context) : NULL;
    if (poptPeekArg(context) != NULL) {
        return complain(EXIT_BAD_INPUT, "\"%s\" is one argument too many; usage: wick %s", poptPeekArg(context),
                        chosen->usage);
    }
    if (chosen->scene == NEEDS_SCENE && given->scene_name == NULL) {
        return complain(EXIT_BAD_INPUT, "%s needs a scene file or a preset; `wick new` lists the presets",
                        chosen->name);
    }
    return add_implied_settings(chosen, given) ? chosen->perform(given) : out_of_memory();
}

static int dispatch(int count, const char **arguments, options *given)
{
    struct poptOption for_scenes[] = {{"set", 0, POPT_ARG_ARGV, &given->settings, 0,
                                       "change a key, as in fire.voxel_size=0.02; repeatable", "KEY=VALUE"},
                                      {"threads", 0, POPT_ARG_STRING, &given->threads, 0,
                                       "how many to use (default: every core that is allowed)", "N"},
                                      {"device", 0, POPT_ARG_STRING, &given->device, 0,
                                       "what to compute on: cpu (the default), gpu or gpu:N", "NAME"},
                                      {"quiet", 'q', POPT_ARG_NONE, &given->quiet, 0, "print nothing but errors", NULL},
                                      POPT_TABLEEND};
    const struct poptOption max_memory = {
        "max-memory",
        0,
        POPT_ARG_STRING,
        &given->max_memory,
        0,
        "stop an effect that needs more, as in 500M or 8G (default: 80% of what is allowed)",
        "SIZE"};
    struct poptOption for_playing[] = {
        {"frames", 0, POPT_ARG_STRING, &given->frames, 0, "write only these", "A[-B[:STEP]]"},
        {"cache", 0, POPT_ARG_STRING, &given->cache, 0, "store the simulation there, and use what it holds already",
         "DIR"},
        max_memory,
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, for_scenes, 0, NULL, NULL},
        POPT_TABLEEND};
    struct poptOption for_run[] = {
        {"output", 'o', POPT_ARG_ARGV, &given->outputs, 0,
         list_extensions(" ", "; ####, %04d or $F4 is the frame number; repeatable (default: NAME.mp4)"), "FILE"},
        {"preview", 0, POPT_ARG_NONE, &given->preview, 0, "a coarse, small version, for a quick look", NULL},
        {"stats", 0, POPT_ARG_STRING, &given->stats, 0, "write times and counts as JSON", "FILE"},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, for_playing, 0, NULL, NULL},
        POPT_AUTOHELP POPT_TABLEEND};
    struct poptOption for_flipbook[] = {
        {"output", 'o', POPT_ARG_ARGV, &given->outputs, 0, "a .png or .exr file", "FILE"},
        {"grid", 0, POPT_ARG_STRING, &given->grid, 0, "columns and rows (default: 8x8, or what fits --frames)", "CxR"},
        {"cell", 0, POPT_ARG_STRING, &given->cell, 0, "pixels (default: 256, with --fit)", "W[xH]"},
        {"fit", 0, POPT_ARG_NONE, &given->fit, 0, "keep the cell's area, and give it the effect's shape", NULL},
        {"for", 0, POPT_ARG_STRING, &given->engine, 0,
         "unity, unreal, godot or godot3: its conventions, shader and settings", "ENGINE"},
        {"encoding", 0, POPT_ARG_STRING, &given->encoding, 0,
         "toned, scaled or display (default: toned, or scaled with --for)", "KIND"},
        {"loop", 0, POPT_ARG_NONE, &given->loop, 0, "make the last cell lead into the first", NULL},
        {"maps", 0, POPT_ARG_STRING, &given->maps, 0, "any of motion,six-way,emission,normal,depth", "LIST"},
        {"alpha", 0, POPT_ARG_STRING, &given->alpha, 0,
         "straight or premultiplied (default: as is usual for the format)", "KIND"},
        {"v-down", 0, POPT_ARG_NONE, &given->v_down, 0, "V runs down in the motion map", NULL},
        {"green-down", 0, POPT_ARG_NONE, &given->green_down, 0, "green points down in the normal map", NULL},
        {"camera", 0, POPT_ARG_STRING, &given->camera, 0, "auto or scene (default: scene, if a scene file has one)",
         "WHICH"},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, for_playing, 0, NULL, NULL},
        POPT_AUTOHELP POPT_TABLEEND};
    struct poptOption for_farm[] = {
        {"output", 'o', POPT_ARG_ARGV, &given->outputs, 0, "as for run; repeatable", "FILE"},
        {"jobs", 0, POPT_ARG_STRING, &given->jobs, 0, "how many render at once (default: 16, or here one for 4 cores)",
         "N"},
        {"vary", 0, POPT_ARG_ARGV, &given->varied, 0, "make a variant for each value, and a contact sheet; repeatable",
         "KEY=A,B,C"},
        {"sbatch", 0, POPT_ARG_ARGV, &given->sbatch, 0, "pass an option on, as in --sbatch=--time=30; repeatable",
         "OPTION"},
        {"local", 0, POPT_ARG_NONE, &given->local, 0, "use processes on this machine, even if there is a Slurm", NULL},
        {"job", 0, POPT_ARG_STRING | POPT_ARGFLAG_DOC_HIDDEN, &given->job, 0, NULL, NULL},
        {"task", 0, POPT_ARG_STRING | POPT_ARGFLAG_DOC_HIDDEN, &given->task, 0, NULL, NULL},
        {"tasks", 0, POPT_ARG_STRING | POPT_ARGFLAG_DOC_HIDDEN, &given->tasks, 0, NULL, NULL},
        {"hashes", 0, POPT_ARG_STRING | POPT_ARGFLAG_DOC_HIDDEN, &given->hashes, 0, NULL, NULL},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, for_playing, 0, NULL, NULL},
        POPT_AUTOHELP POPT_TABLEEND};
    struct poptOption for_measuring[] = {
        {"frames", 0, POPT_ARG_STRING, &given->frames, 0, "measure only these", "A[-B[:STEP]]"},
        max_memory,
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, for_scenes, 0, NULL, NULL},
        POPT_TABLEEND};
    struct poptOption for_measure[] = {
        {"json", 0, POPT_ARG_NONE, &given->json, 0, "print JSON in place of the table", NULL},
        {"output", 'o', POPT_ARG_ARGV, &given->outputs, 0, "write the measures over time, as .csv or .svg; repeatable",
         "FILE"},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, for_measuring, 0, NULL, NULL},
        POPT_AUTOHELP POPT_TABLEEND};
    struct poptOption for_fit[] = {
        {"tune", 0, POPT_ARG_ARGV, &given->tuned, 0, "a number of the scene that may change; repeatable",
         "KEY[=LOW..HIGH]"},
        {"want", 0, POPT_ARG_ARGV, &given->wanted, 0, "as `wick measure` names it; repeatable", "MEASURE=VALUE"},
        {"output", 'o', POPT_ARG_ARGV, &given->outputs, 0, "the tuned scene, which may be the scene itself", "FILE"},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, for_measuring, 0, NULL, NULL},
        POPT_AUTOHELP POPT_TABLEEND};
    struct poptOption for_view[] = {
        max_memory, {NULL, 0, POPT_ARG_INCLUDE_TABLE, for_scenes, 0, NULL, NULL}, POPT_AUTOHELP POPT_TABLEEND};
    struct poptOption for_check[] = {{NULL, 0, POPT_ARG_INCLUDE_TABLE, for_scenes, 0, NULL, NULL},
                                     POPT_AUTOHELP POPT_TABLEEND};
    struct poptOption for_new[] = {
        {"output", 'o', POPT_ARG_ARGV, &given->outputs, 0, "a new file to write (default: standard output)", "FILE"},
        POPT_AUTOHELP POPT_TABLEEND};
    struct poptOption for_schema[] = {
        {"markdown", 0, POPT_ARG_NONE, &given->markdown, 0, "print the reference page instead", NULL},
        POPT_AUTOHELP POPT_TABLEEND};
    struct poptOption for_devices[] = {POPT_AUTOHELP POPT_TABLEEND};
    const command commands[] = {
        {"run", "run SCENE [OPTION...]", run_command, for_run, NEEDS_SCENE},
        {"view", "view [SCENE] [OPTION...]", view_command, for_view, MAY_HAVE_SCENE},
        {"flipbook", "flipbook SCENE -o ATLAS.png [OPTION...]", flipbook_command, for_flipbook, NEEDS_SCENE},
        {"farm", "farm SCENE -o FILE... --cache DIR [OPTION...]", farm_command, for_farm, NEEDS_SCENE},
        {"measure", "measure SCENE [OPTION...]", measure_command, for_measure, NEEDS_SCENE},
        {"fit", "fit SCENE --tune KEY... --want MEASURE=VALUE... -o TUNED.yaml", fit_command, for_fit, NEEDS_SCENE},
        {"check", "check SCENE [OPTION...]", check_command, for_check, NEEDS_SCENE},
        {"new", "new [PRESET] [-o FILE]", new_command, for_new, MAY_HAVE_SCENE},
        {"schema", "schema [--markdown]", schema_command, for_schema, NO_SCENE},
        {"devices", "devices", devices_command, for_devices, NO_SCENE},
    };
    for (size_t index = 0; index < sizeof commands / sizeof *commands; index++) {
        if (strcmp(arguments[1], commands[index].name) == 0) {
            poptContext context = poptGetContext("wick", count, arguments, commands[index].table, POPT_CONTEXT_NO_EXEC);
            int status = parse_and_perform(&commands[index], context, given);
            poptFreeContext(context);
            return status;
        }
    }
    return complain(
        EXIT_BAD_INPUT,
        "unknown command \"%s\"; expected run, view, flipbook, farm, measure, fit, check, new, schema or devices",
        arguments[1]);
}

int perform_command(int count, char **arguments)
{
    if (count < 2) {
        fputs(overview, stderr);
        return EXIT_BAD_INPUT;
    }
    int status = EXIT_DONE;
    static options given; /* its strings last until the exit */
    given.words = (const char *const *)arguments;
    if (strcmp(arguments[1], "--help") == 0 || strcmp(arguments[1], "-h") == 0 || strcmp(arguments[1], "help") == 0) {
        fputs(overview, stdout);
    } else if (strcmp(arguments[1], "--version") == 0) {
        printf("wick %s\n", wick_version());
    } else {
        status = dispatch(count, (const char **)arguments, &given);
    }

    if (fflush(stdout) != 0 || ferror(stdout) != 0) {
        return complain(EXIT_FAILED, "cannot write to standard output: %s", strerror(errno));
    }
    return status;
}
