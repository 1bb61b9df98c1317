# `make bench` prints the tables of docs/performance.md; T chooses sections or models, as in T='Rod memory'.

BY_HAND_LIBRARIES := sundials_cvode sundials_sunlinsolklu klu amd colamd btf suitesparseconfig

$(BUILD)/by_hand: tests/bench/by_hand.c runtime/integrators/vector.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) -O2 -ftree-vectorize $^ -Wl,-Bstatic $(addprefix -l,$(BY_HAND_LIBRARIES)) -Wl,-Bdynamic -lm -o $@

bench: $(PROGRAM) $(BUILD)/by_hand
	python3 tests/bench/bench.py $^ $(T)
