// Writes each statement twice, side by side: as source text, and as operations for the interpreter.
#include "testing/fuzz/generator.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "testing/fuzz/expressions.h"

namespace heddle::fuzz {
namespace {

constexpr int kMaxNesting = 4;
constexpr int kMaxStatements = 30;

Launch RandomLaunch(Dice& dice) {
  Launch launch = {.dimensions = dice.Among({1, 1, 2, 2, 3})};
  const uint32_t width =
      launch.dimensions == 1 ? dice.Among({1, 5, 16, 24, 64, 100, 128, 256}) : dice.Among({1, 2, 7, 8, 16, 16, 20, 32});
  launch.local_size = {width, launch.dimensions > 1 ? dice.Among({1, 2, 3, 4, 8}) : 1,
                       launch.dimensions > 2 && width <= 16 ? dice.Among({1, 2}) : 1};
  for (unsigned dimension = 0; dimension < launch.dimensions; ++dimension) {
    launch.groups[dimension] = dice.Among({1, 2, 3, dimension < 2 ? 4U : 1U});
    if (dice.OneIn(6)) launch.offset[dimension] = dice.Among({3, 16});
  }
  launch.scalars = {dice.Among({0, 1, 3, 16, 37}), dice.Among({2, 5, 32, 0xfffffff0})};
  launch.sub_group_size = dice.Among({8, 16, 32});
  return launch;
}

class Generator {
 public:
  explicit Generator(uint64_t seed) : dice_(seed), make_(dice_, scope_) {
    kernel_.launch = RandomLaunch(dice_);
    scope_.sees_groups = !dice_.OneIn(3);
    has_barriers_ = scope_.sees_groups && dice_.OneIn(2);
    has_sub_groups_ = scope_.sees_groups && dice_.OneIn(4);
    slot_layout_ = dice_.Below(3);
  }

  RandomKernel Run() && {
    Prologue();
    while (statements_ < kMaxStatements / 2) Statement({.uniform = true});
    for (uint32_t slot = 0; slot < kSlots; ++slot) {
      Line(absl::StrFormat("words[%s] ^= v%d + 3u * v%d;", SlotText(slot), slot, slot + 2));
      Act([slot, layout = slot_layout_](WorkItem& item) {
        item.buffers.words[SlotIndex(item, layout, slot)] ^= item.variables[slot] + 3 * item.variables[slot + 2];
      });
    }
    Line("}");
    Land(returns_);
    return std::move(kernel_);
  }

 private:
  using Jumps = std::vector<size_t>;

  struct Place {
    int depth = 0;
    bool uniform = false;  // The whole group gets here, or none of it.
    // Of the innermost loop, if it may be left from here.
    Jumps* breaks = nullptr;
    Jumps* continues = nullptr;
    bool loop_is_uniform = false;
  };

  void Line(const std::string& text) { absl::StrAppend(&kernel_.source, text, "\n"); }

  void Act(std::function<void(WorkItem&)> action, bool waits = false) {
    kernel_.operations.push_back({.run =
                                      [action = std::move(action)](WorkItem& item) {
                                        action(item);
                                        return false;
                                      },
                                  .waits = waits});
  }

  size_t JumpIf(const Expression& condition, bool sense = true, size_t target = 0) {
    kernel_.operations.push_back(
        {[value = condition.value, sense](WorkItem& item) { return (value(item) != 0) == sense; }, target});
    return kernel_.operations.size() - 1;
  }

  void Land(const Jumps& jumps) {
    for (const size_t jump : jumps) kernel_.operations[jump].target = kernel_.operations.size();
  }

  void Assign(size_t variable, const Expression& value, const char* prefix = "") {
    Line(absl::StrFormat("%sv%d = %s;", prefix, variable, value.text));
    Act([variable, value = value.value](WorkItem& item) { item.variables[variable] = value(item); });
  }

  void Barrier() {
    Line("barrier(CLK_LOCAL_MEM_FENCE);");
    Act([](WorkItem&) {}, true);
  }

  void Prologue() {
    Line(absl::StrFormat("#define ITEMS %du", kernel_.launch.ItemsPerGroup()));
    if (has_sub_groups_)
      Line(absl::StrFormat("__attribute__((intel_reqd_sub_group_size(%d)))", kernel_.launch.sub_group_size));
    Line(
        "kernel void k(global const uint* in, global uint* words, global uchar* bytes, global uint* counters, uint a0, "
        "uint a1) {");
    Line("#define AT(d) (get_global_id(d) - get_global_offset(d))");
    Line("uint id = (AT(2) * get_global_size(1) + AT(1)) * get_global_size(0) + AT(0);");
    Line("uint count = get_global_size(0) * get_global_size(1) * get_global_size(2);");
    Line(absl::StrFormat("uint array[%d] = {0}, v0 = 0, v1 = 0, v2 = 0, v3 = 0, v4 = 0, v5 = 0;", kArrayWords));
    for (size_t variable = 0; variable < kVariables; ++variable) Assign(variable, make_.Any(0));
    if (!has_barriers_) return;
    Line("local uint shared[ITEMS];");
    Line("uint own = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);");
    Share(Literal(1));
    scope_.sees_shared = true;
  }

  void Share(const Expression& condition) {
    const uint32_t variable = dice_.Below(kVariables);
    Line(absl::StrFormat("if (%s) shared[own] = v%d;", condition.text, variable));
    Act([variable, condition = condition.value](WorkItem& item) {
      if (condition(item)) item.shared[item.linear_local_id] = item.variables[variable];
    });
    Barrier();
  }

  std::string SlotText(uint32_t slot) const {
    if (slot_layout_ == 0) return absl::StrFormat("%d * count + id", slot);
    return absl::StrFormat("%s * %d + %d", slot_layout_ == 1 ? "id" : "(count - 1 - id)", kSlots, slot);
  }

  static uint32_t SlotIndex(const WorkItem& item, uint32_t layout, uint32_t slot) {
    if (layout == 0) return slot * item.launch.Items() + item.linear_id;
    return (layout == 1 ? item.linear_id : item.launch.Items() - 1 - item.linear_id) * kSlots + slot;
  }

  void Store() {
    const bool to_bytes = dice_.OneIn(2);
    const uint32_t first = dice_.Among({0, 0, 1, 2, 3});
    for (uint32_t slot = first, end = dice_.OneIn(2) ? kSlots : first + 1; slot < end; ++slot) {
      const Expression value = dice_.OneIn(3) ? make_.Any(0) : Variable(dice_.Below(kVariables));
      Line(absl::StrFormat("%s[%s] = %s;", to_bytes ? "bytes" : "words", SlotText(slot), value.text));
      Act([to_bytes, slot, layout = slot_layout_, value = value.value](WorkItem& item) {
        const uint32_t index = SlotIndex(item, layout, slot);
        if (to_bytes) {
          item.buffers.bytes[index] = value(item);
        } else {
          item.buffers.words[index] = value(item);
        }
      });
    }
  }

  void Update() {
    const Expression index = dice_.OneIn(2) ? make_.Uniform(0) : make_.Any(0);
    const Expression value = make_.Any(1);
    const bool is_atomic = dice_.OneIn(3);
    Line(is_atomic ? absl::StrFormat("atomic_add(&counters[%s %% %d], %s);", index.text, kCounters, value.text)
                   : absl::StrFormat("array[%s %% %d] += %s;", index.text, kArrayWords, value.text));
    Act([is_atomic, index = index.value, value = value.value](WorkItem& item) {
      (is_atomic ? item.buffers.counters[index(item) % kCounters] : item.array[index(item) % kArrayWords]) +=
          value(item);
    });
  }

  // Folds a run of the input, or the private array, into a variable, by index or by pointer.
  void Walk() {
    constexpr uint32_t kLongest = 40;
    const uint32_t variable = dice_.Below(kVariables);
    const bool is_private = dice_.OneIn(4);
    const uint32_t limit = is_private ? kArrayWords / 2 : kLongest;
    const uint32_t pitch = is_private ? 1 : dice_.Among({1, 3, 16, 37});
    const Expression row = make_.Index(is_private ? limit : (kInputWords - kLongest) / pitch);
    const Expression length = dice_.OneIn(2) ? make_.Uniform(0) : make_.Any(0);
    Line(absl::StrFormat("{ uint at = %s * %d, end = at + %s %% %d;", row.text, pitch, length.text, limit));
    Line(dice_.OneIn(2)
             ? absl::StrFormat("for (uint i = at; i < end; i++) v%1$d = v%1$d * 3 + %2$s[i]; }", variable,
                               is_private ? "array" : "in")
             : absl::StrFormat("for (%2$s const uint* p = %3$s + at; p != %3$s + end; p++) v%1$d = v%1$d * 3 + *p; }",
                               variable, is_private ? "private" : "global", is_private ? "array" : "in"));
    Act([=, row = row.value, length = length.value](WorkItem& item) {
      const uint32_t* first = (is_private ? item.array.data() : item.buffers.input.data()) + row(item) * pitch;
      item.variables[variable] = std::accumulate(first, first + length(item) % limit, item.variables[variable],
                                                 [](uint32_t sum, uint32_t word) { return sum * 3 + word; });
    });
  }

  void SubGroupOperation() {
    const uint32_t variable = dice_.Below(kVariables);
    const Expression lane = dice_.OneIn(2) ? make_.Uniform(0) : make_.Any(0);
    const bool is_sum = dice_.OneIn(3);
    if (dice_.OneIn(3))
      Assign(variable,
             {"in[get_global_id(0)]", [](const WorkItem& item) { return item.buffers.input[item.global_id[0]]; }});
    Line(is_sum ? absl::StrFormat("v%1$d = sub_group_reduce_add(v%1$d) + get_sub_group_id();", variable)
                : absl::StrFormat("v%1$d = intel_sub_group_shuffle(v%1$d, %2$s %% get_sub_group_size());", variable,
                                  lane.text));
    Act([variable](WorkItem& item) { item.exchange[item.linear_local_id] = item.variables[variable]; }, true);
    Act(
        [variable, is_sum, lane = lane.value](WorkItem& item) {
          const uint32_t number = item.linear_local_id / item.launch.sub_group_size;
          const uint32_t first = number * item.launch.sub_group_size;
          const uint32_t size = std::min(item.launch.sub_group_size, item.launch.ItemsPerGroup() - first);
          const auto offers = item.exchange.begin() + first;
          item.variables[variable] =
              is_sum ? std::accumulate(offers, offers + size, number) : offers[lane(item) % size];
        },
        true);
  }

  void Block(Place place) {
    ++place.depth;
    for (uint32_t count = 1 + dice_.Below(3); count > 0; --count) Statement(place);
  }

  void If(Place place) {
    const bool uniform = dice_.OneIn(2);
    const Expression condition = make_.Condition(uniform);
    place.uniform &= uniform;
    Line(absl::StrCat("if (", condition.text, ") {"));
    size_t skip = JumpIf(condition, false);
    Block(place);
    if (dice_.OneIn(2)) {
      Line("} else {");
      const size_t to_end = JumpIf(Literal(1));
      Land({std::exchange(skip, to_end)});
      Block(place);
    }
    Line("}");
    Land({skip});
  }

  void Loop(Place place) {
    const bool uniform = !dice_.OneIn(3);
    const Expression limit = uniform ? make_.Uniform(0) : make_.Any(0);
    const size_t counter = kernel_.variable_count++;
    const size_t trips = kernel_.variable_count++;
    Jumps breaks;
    Jumps continues;
    const bool stays_uniform = place.uniform && uniform && !dice_.OneIn(3);
    place = {place.depth, stays_uniform, &breaks, &continues, stays_uniform};

    Line(absl::StrFormat("for (uint v%1$d = 0, v%2$d = %3$s %% 5; v%1$d < v%2$d; ++v%1$d) {", counter, trips,
                         limit.text));
    Act([=, limit = limit.value](WorkItem& item) {
      item.variables[trips] = limit(item) % 5;
      item.variables[counter] = 0;
    });
    const size_t test = JumpIf(
        {"", [=](const WorkItem& item) -> uint32_t { return item.variables[counter] >= item.variables[trips]; }});
    const Scope outer = scope_;
    scope_.counters.push_back(counter);
    scope_.uniform_counters.push_back(counter);
    Block(place);
    scope_ = outer;
    Line("}");
    Land(continues);
    Act([counter](WorkItem& item) { ++item.variables[counter]; });
    JumpIf(Literal(1), true, test);
    breaks.push_back(test);
    Land(breaks);
  }

  void Leave(const Place& place) {
    const bool may_return = !has_barriers_ && !has_sub_groups_;
    const bool returns = may_return && (!place.breaks || dice_.OneIn(4));
    if (!returns && (!place.breaks || (place.loop_is_uniform && !place.uniform))) return;
    const Expression condition = make_.Condition(place.loop_is_uniform || dice_.OneIn(3));
    const bool breaks = dice_.OneIn(2);
    Line(absl::StrFormat("if (%s) %s;", condition.text, returns ? "return" : breaks ? "break" : "continue"));
    (returns ? returns_ : breaks ? *place.breaks : *place.continues).push_back(JumpIf(condition));
  }

  // A few blocks that jump to each other at will, until their fuel runs out.
  void Tangle(const Place& place) {
    const size_t fuel = kernel_.variable_count++;
    const uint32_t count = dice_.Among({2, 3, 4});
    std::vector<std::pair<size_t, uint32_t>> jumps;  // And the block that each goes to.
    const auto jump_if = [&](const Expression& condition, uint32_t block) {
      Line(absl::StrFormat("if (%s) goto block%d_%d;", condition.text, fuel, block));
      jumps.emplace_back(JumpIf(condition), block);
    };
    const auto jump_anywhere = [&] {
      const uint32_t block = dice_.Below(count);
      jump_if(make_.Condition(dice_.OneIn(3)), block);
    };
    Line("{");
    Assign(fuel, Literal(1 + dice_.Below(6)), "uint ");
    jump_anywhere();
    jump_anywhere();
    std::vector<size_t> starts;
    for (uint32_t block = 0; block <= count; ++block) {
      Line(absl::StrFormat("block%d_%d:;", fuel, block));
      starts.push_back(kernel_.operations.size());
      if (block == count) break;
      Statement({.depth = place.depth + 1});
      Assign(fuel,
             {absl::StrFormat("v%d - 1", fuel), [fuel](const WorkItem& item) { return item.variables[fuel] - 1; }});
      jump_if({absl::StrFormat("!v%d", fuel),
               [fuel](const WorkItem& item) -> uint32_t { return item.variables[fuel] == 0; }},
              count);
      jump_anywhere();
    }
    Line("}");
    for (const auto& [jump, block] : jumps) kernel_.operations[jump].target = starts[block];
  }

  void Statement(const Place& place) {
    const bool may_nest = place.depth < kMaxNesting && ++statements_ < kMaxStatements;
    const uint32_t choice = dice_.Below(24);
    if (choice < 5 && may_nest) return If(place);
    if (choice < 9 && may_nest) return Loop(place);
    if (choice == 9 && may_nest && dice_.OneIn(2)) return Tangle(place);
    if (choice == 10 || choice == 11) return Leave(place);
    if (choice == 12 || choice == 13) return Store();
    if (choice == 14) return Update();
    if (choice == 15) return Walk();
    if (choice >= 21 && place.uniform && has_sub_groups_) return SubGroupOperation();
    if (choice >= 17 && place.uniform && has_barriers_) {
      Barrier();
      scope_.sees_shared = false;  // Others are writing.
      Share(dice_.OneIn(2) ? Literal(1) : make_.Condition(false));
      scope_.sees_shared = true;
      return;
    }
    const uint32_t variable = dice_.Below(kVariables);
    Assign(variable, dice_.OneIn(5) ? make_.Uniform(1) : make_.Any(dice_.Below(3)));
  }

  Dice dice_;
  Scope scope_;
  ExpressionMaker make_;
  RandomKernel kernel_;
  bool has_barriers_;
  bool has_sub_groups_;
  uint32_t slot_layout_;
  int statements_ = 0;
  Jumps returns_;
};

}  // namespace

RandomKernel GenerateKernel(uint64_t seed) { return Generator(seed).Run(); }

}  // namespace heddle::fuzz
