// What the C tests share.
#ifndef MOTE_TESTS_CHECK_H
#define MOTE_TESTS_CHECK_H

#include <math.h>
#include <mote/mote.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == MOTE_OK)
#define NEAR(actual, expected) CHECK(fabs((double)(actual) - (double)(expected)) < 1e-3)
// Declares a struct that can grow.
#define SIZED(type, name) type name = {.struct_size = sizeof(type)}

void check(int holds, const char* condition, const char* file, int line);
int is_text(mote_text text, const char* expected);

// An effect of one emitter with these ops.
mote_effect load_emitter(mote_world* world, const char* declarations, const char* ops);
// Takes steps of 1/60 s.
void run(mote_world* world, int steps);
// The one that was born last.
mote_particle last_particle(mote_world* world);
// At z = 10, facing the origin, with a field of view of 90 degrees.
mote_camera front_camera(void);

void test_instances(void);
void test_game(void);
void test_saved_games(void);
void test_scenery(void);
void test_frames(void);
void test_shading(void);
void test_misuse(void);
void test_gl(void);

#endif
