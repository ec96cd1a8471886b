# Each target installs the tools that it lacks (see scripts/tool). Rust, Python 3 and a C compiler must be there.

GRADLE := scripts/gradle --console=plain

.PHONY: jar quick-jar demo test soak format bench dist clean

jar: ## build/libs/pigiron.jar, for any cluster
	$(GRADLE) assemble

quick-jar: ## the same jar for this machine alone, without the linters
	$(GRADLE) -Pquick assemble

demo: quick-jar ## three scripts, then one timing against stock Pig
	demo/run

test: ## formatters, linters and every test that needs no cluster
	scripts/test

# make soak SEED=1000 COUNT=2000 PLATFORMS="0.17/tez_local 0.18/local"
SEED ?= 1000
COUNT ?= 400
soak: quick-jar ## many random scripts against stock, on both Pigs and both engines
	scripts/soak $(SEED) $(COUNT) $(PLATFORMS)
	scripts/it -Dit.sweep=true InterruptedOverwriteTest CommandTest boundary.OwnJvmTest
	scripts/it -x tez_local -Dit.sweep=true InterruptedOverwriteTest
	$(GRADLE) -Pquick testPig17S3 testPig17S3Tez

format: ## rewrites the sources as the formatters want them
	cargo fmt --all
	$(GRADLE) spotlessApply
	"$$(scripts/tool python lint)/ruff" format

# make bench SCRIPTS="filter formats" SCALE=0.1 ENGINE=tez_local REPEATS=3 PROPS="name=value" ONLY=ours
bench: quick-jar ## stock Pig against the jar; python3 -m bench --help explains the variables
	$(GRADLE) -Pquick benchJar
	python3 -m bench $(SCALE:%=--scale %) $(ENGINE:%=--engine %) $(REPEATS:%=--repeats %) $(PROPS:%=-D %) \
		$(ONLY:%=--only %) $(SCRIPTS)

dist: ## build/dist/: the versioned jar, its POM, their checksums, the licences of what is inside, and bin/pigiron
	$(GRADLE) dist

clean:
	rm -rf build target

-include docker/cluster.mk
