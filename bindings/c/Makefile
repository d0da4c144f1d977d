# make                  builds the libraries in $(OUT)
# make install          copies them, the header and the pkg-config file under $(DESTDIR)$(PREFIX)
# make BUILT=FOLDER     takes what Cargo has already built in that folder

PREFIX ?= /usr/local
TARGET := $(or $(CARGO_TARGET_DIR),../../target)
BUILT ?= $(TARGET)/release
OUT ?= $(TARGET)/c
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
FUNCTIONS := $(sort $(shell sed -n 's/.*extern "C" fn \(pgparam_[a-z_]*\).*/\1/p' src/*.rs))

# Cargo's archive exposes the symbols of Rust's runtime and of the parser. So it is linked into one
# object, in which every symbol but our functions is made local.
ifeq ($(shell uname),Darwin)
SUFFIX := dylib
SHARED := libpg_parameterize.0.dylib
MERGE = $(LD) -r -arch $(shell uname -m) $(FUNCTIONS:%=-u _%) -exported_symbol '_pgparam_*' -o $@ $<
else
SUFFIX := so
SHARED := libpg_parameterize.so.0
MERGE = $(LD) -r --gc-sections --force-group-allocation $(FUNCTIONS:%=-u %) -o $@ $< && \
	objcopy --wildcard --keep-global-symbol='pgparam_*' -R .llvmbc -R .llvmcmd $@
endif

.PHONY: all install cargo
.DELETE_ON_ERROR:

all: $(OUT)/libpg_parameterize.a $(OUT)/$(SHARED)

ifeq ($(origin BUILT),file)
$(BUILT)/libpg_parameterize_c.a $(BUILT)/libpg_parameterize_c.$(SUFFIX): cargo ;
cargo:
	cargo build --release --locked --target-dir $(TARGET)
endif

$(OUT)/pg_parameterize.o: $(BUILT)/libpg_parameterize_c.a | $(OUT)
	$(MERGE)

$(OUT)/libpg_parameterize.a: $(OUT)/pg_parameterize.o
	$(AR) rcs $@ $<

$(OUT)/$(SHARED): $(BUILT)/libpg_parameterize_c.$(SUFFIX) | $(OUT)
	cp $< $@

$(OUT):
	mkdir -p $@

# This does not build, so that `sudo make install` needs no Rust of root's own.
install:
	@test -e $(OUT)/$(SHARED) || { echo "Run make first" >&2; exit 1; }
	install -d "$(DESTDIR)$(PREFIX)/include" "$(DESTDIR)$(PREFIX)/lib/pkgconfig"
	install -m 644 include/pg_parameterize.h "$(DESTDIR)$(PREFIX)/include"
	install -m 644 $(OUT)/libpg_parameterize.a $(OUT)/$(SHARED) "$(DESTDIR)$(PREFIX)/lib"
	ln -sf $(SHARED) "$(DESTDIR)$(PREFIX)/lib/libpg_parameterize.$(SUFFIX)"
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@VERSION@|$(VERSION)|' pg_parameterize.pc.in \
		>"$(DESTDIR)$(PREFIX)/lib/pkgconfig/pg_parameterize.pc"
