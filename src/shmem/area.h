/*
 * area.h
 *		The dynamic shared memory that holds the state of all views, within its budget.
 */
#ifndef WINDOWSTREAM_AREA_H
#define WINDOWSTREAM_AREA_H

#include "utils/dsa.h"

extern Size area_shmem_size(void);
extern void area_shmem_init(void);

extern void area_attach(void);
extern dsa_pointer area_allocate(Size size);
extern void area_free(dsa_pointer pointer, Size size);
extern void *area_address(dsa_pointer pointer);
extern Size area_budget(void);
extern Size area_allowance(Size held);
extern void area_note_holder(int change);
extern void area_note_denied(Size wanted);
extern bool area_recover_from_error(void);

#endif
