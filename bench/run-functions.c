/* run-functions TARGET COUNT FOLDER: generates so many functions as a campaign does, and puts them to the
 * oracle values at 32 inputs each. Prints how many were run and compared, and leaves a sample in FOLDER. */
#include "base/text.h"
#include "codegen/target/profile.h"
#include "generator/generator.h"
#include "generator/random.h"
#include "triage/oracle/values.h"
#include "values/compare.h"
#include "values/execute/executor.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BATCH = 192,
    INPUTS = 32,
    LONGEST = 10,
    PLAIN_PERCENT = 30,
    SAMPLE = 40,
};

static void keep_sample(const GPtrArray *programs, const char *folder)
{
    for (guint i = 0; i < SAMPLE; i++) {
        g_autofree char *path = g_strdup_printf("%s/%u.ll", folder, i);
        g_autofree char *text = program_text(programs->pdata[i]);
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL);
    }
}

/* What fails is steered round, as in a campaign, but is not reduced. */
static guint run_batch(const Request *request, const GPtrArray *programs, Steering *steering)
{
    g_autoptr(GPtrArray) outcomes = values_examine_each(request, programs, INPUTS);
    guint compared = 0;
    for (guint i = 0; i < programs->len; i++) {
        FailureKind kind = ((const Outcome *)outcomes->pdata[i])->kind;
        compared += kind == KIND_OK || kind == KIND_WRONG_CODE;
        if (kind == KIND_OK) {
            steering_note_success(steering, programs->pdata[i], false);
        } else if (kind_is_failure(kind)) {
            g_autoptr(GArray) traits = steering_traits_to_blame(programs->pdata[i], NULL);
            for (guint t = 0; t < traits->len; t++) {
                steering_blame(steering, g_array_index(traits, guint32, t));
            }
        }
    }
    return compared;
}

int main(int argc, char **argv)
{
    g_autoptr(Compiler) compiler = argc == 4 ? compiler_open("22", NULL) : NULL;
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(Target));
    if (!compiler || !profile_select_builtin(compiler, argv[1], targets, NULL)) {
        fputs("usage: run-functions TARGET COUNT FOLDER, with LLVM 22 installed\n", stderr);
        return 2;
    }
    Request request = request_hurried(compiler_request(compiler, &g_array_index(targets, Target, 0)));
    const char *obstacle = compare_find_obstacle(&request);
    if (obstacle) {
        fprintf(stderr, "%s\n", obstacle);
        return 2;
    }
    const Executor *executor = executor_find(&request, NULL);
    Runnable runnable = {executor->convention, executor->address_space, compare_knows_operation,
                         compare_knows_type};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Steering *steering = steering_new(NULL);
    Generator generator = {catalogue_load(compiler, &request.target, NULL), random, steering,
                           .is_guided = true, .runnable = &runnable};
    guint compared = 0;
    for (long left = strtol(argv[2], NULL, 10); left > 0; left -= BATCH) {
        g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
        while (programs->len < BATCH) {
            generator.is_plain = random_percent(random, PLAIN_PERCENT);
            g_ptr_array_add(programs, generator_program(&generator, 1 + random_below(random, LONGEST)));
        }
        compared += run_batch(&request, programs, steering);
        keep_sample(programs, argv[3]);
    }
    printf("%u\n", compared);
    catalogue_free(generator.catalogue);
    steering_free(steering);
    return 0;
}
