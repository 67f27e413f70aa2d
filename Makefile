# make, make install, make installcheck    as for any PGXS extension
# make test, demo, bench, stress           on a throwaway server; they install what is missing
# make scale, backfill, soak, sanitize     longer tests, in the same way
# make lint, format                        check or fix the sources' style

PG_CONFIG ?= pg_config
here := $(patsubst %/,%,$(dir $(firstword $(MAKEFILE_LIST))))
find = $(sort $(patsubst $(here)/%,%,$(wildcard $(addprefix $(here)/,$(1)))))
names = $(basename $(notdir $(call find,$(1))))

EXTENSION = windowstream
MODULE_big = windowstream
PGFILEDESC = "windowstream - continuous window aggregates"
OBJS := $(patsubst %.c,%.o,$(call find,src/*.c src/*/*.c src/*/*/*.c))
# Released scripts are frozen. A new database runs them all, as an upgraded one has.
DATA := src/sql/windowstream--1.0.sql
DATA_built = src/sql/windowstream--1.0--1.1.sql
EXTRA_CLEAN = $(OBJS:.o=.d)

PG_CPPFLAGS = -I$(srcdir)/src -I$(libpq_srcdir)
PG_CFLAGS = $(CFLAGS_VECTORIZE) -fno-semantic-interposition -MMD -MP
SHLIB_LINK = $(libpq)

# PostgreSQL 15 does not hide a module's own symbols, which could clash with another module's.
ifeq ($(shell uname),Linux)
SHLIB_LINK += -Wl,--version-script=$(srcdir)/src/exports.map
endif

# "setup" loads the helpers that the other SQL tests share.
REGRESS := setup $(filter-out setup,$(call names,sql/*.sql))
REGRESS_OPTS = --encoding=UTF8
ISOLATION := $(call names,test/specs/*.spec)
ISOLATION_OPTS = --inputdir=$(srcdir)/test --load-extension=windowstream
PROVE_TESTS := $(call find,test/t/*.pl)
TAP_TESTS := $(if $(PROVE_TESTS),1)

PGXS := $(wildcard $(shell $(PG_CONFIG) --pgxs 2>/dev/null))
ifneq ($(PGXS),)
include $(PGXS)

$(DATA_built): $(call find,src/sql/1.1/*.sql) src/sql/1.1
	@$(MKDIR_P) $(@D)
	cat $(filter %.sql,$^) >$@

# The bitcode depends on the same headers as the object.
$(OBJS:.o=.bc): %.bc: %.o
-include $(OBJS:.o=.d)

ifdef VPATH
$(shell $(MKDIR_P) $(sort $(dir $(OBJS))))
endif
else
all install installcheck uninstall clean:
	$(error PGXS not found through "$(PG_CONFIG)": install PostgreSQL's server headers, \
		set PG_CONFIG, or run "make demo" or "make test", which install what is missing)
endif

.DELETE_ON_ERROR:
.PHONY: test demo bench stress scale backfill soak sanitize lint format

test:
	$(here)/test/run

demo sanitize scale backfill soak:
	$(here)/test/$@

bench stress:
	$(here)/test/prepare
	$(here)/test/$@/run

lint:
	$(here)/test/lint

format:
	$(here)/test/lint --fix

-include $(wildcard $(here)/test/*.mk $(here)/test/*/*.mk)
