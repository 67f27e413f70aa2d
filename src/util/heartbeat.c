/*
 * heartbeat.c
 *		How long work shows that it is getting somewhere, unlike a function that never returns.
 */
#include "postgres.h"

#include "util/heartbeat.h"

volatile sig_atomic_t heartbeat_seen;
volatile sig_atomic_t turn_should_end;
