#include <map>
#include <set>

#include "compiler/src/passes/passes.hpp"

namespace mote::compiler {
namespace {

// The channels and inherited inputs that each emitter needs. They start as none and grow until they
// settle, so that a value that only feeds itself is found to be dead.
using Needs = std::vector<std::set<Value>>;

bool is_carried(Value value) { return value.bank == Bank::Channel || is_inherited(value); }

// The channel of another emitter that the instruction reads, if it reads one.
std::optional<std::pair<std::size_t, Value>> parent_channel(const Instruction& instruction) {
  if (instruction.op != Op::FindParent && instruction.op != Op::ParentValue) return std::nullopt;
  return std::pair(instruction.input("emitter")[0].index,
                   in_bank(Bank::Channel, instruction.input("channel")[0].index));
}

// `code` without the stores and inherited values that are not needed, or what only they used.
Code trimmed(Code code, const Needs& needs, std::size_t emitter) {
  std::erase_if(code.stores, [&](const Store& store) {
    return store.slot.bank == Bank::Channel && !needs[emitter].contains(store.slot);
  });
  for (Instruction& instruction : code.instructions) {
    if (!vm::is_emit(instruction.op)) continue;
    const std::size_t first = instruction.input_index("inherited");
    Values inputs(instruction.inputs.begin(),
                  instruction.inputs.begin() + static_cast<std::ptrdiff_t>(first));
    const std::set<Value>& child_needs = needs[emit_target(instruction)];
    for (std::size_t i = first; i < instruction.inputs.size(); ++i) {
      if (child_needs.contains(inherited_value((i - first) / 2)))
        inputs.push_back(instruction.inputs[i]);
    }
    instruction.inputs = std::move(inputs);
  }
  remove_dead_ops(code);
  for (Instruction& instruction : code.instructions) {
    const auto read = parent_channel(instruction);
    if (!read) continue;
    // Channels come first among the needs.
    const std::set<Value>& kept = needs[read->first];
    instruction.inputs[instruction.input_index("channel")] =
        immediate(std::distance(kept.begin(), kept.find(read->second)));
  }
  return code;
}

// Follows each value back from the ops with effects, through channels and from children to their
// parents, and visits each instruction once.
class NeedFinder {
 public:
  explicit NeedFinder(const Module& module)
      : module_(module), needs_(module.emitters.size()), visited_(module.emitters.size()) {}

  Needs run() {
    for (std::size_t emitter = 0; emitter < needs_.size(); ++emitter) {
      for (const Stream stream : vm::kStreams) start(emitter, stream);
      const EmitterIr& ir = module_.emitters[emitter];
      for (std::uint32_t i = 0; i < ir.inherited && !ir.inlets.empty(); ++i)
        pending_.push_back({emitter, Stream::Init, inherited_value(i)});
    }
    while (!pending_.empty()) {
      const Use use = pending_.back();
      pending_.pop_back();
      follow(use);
    }
    return std::move(needs_);
  }

 private:
  struct Use {
    std::size_t emitter;
    Stream stream;
    Value value;
  };

  void start(std::size_t emitter, Stream stream) {
    const Code& code = module_.emitters[emitter][stream];
    visited_[emitter][static_cast<std::size_t>(stream)].resize(code.instructions.size());
    for (const Store& store : code.stores) {
      (store.slot.bank == Bank::Channel ? sources_[{emitter, store.slot}] : pending_)
          .push_back({emitter, stream, store.value});
    }
    for (const Instruction& op : code.instructions) {
      const bool emits = vm::is_emit(op.op);
      if (!emits && (!op.has_effect() || !op.outputs().empty())) continue;
      const std::size_t own = emits ? op.input_index("inherited") : op.inputs.size();
      const std::size_t child = emits ? emit_target(op) : 0;
      for (std::size_t i = 0; i < op.inputs.size(); ++i) {
        (i < own ? pending_ : sources_[{child, inherited_value((i - own) / 2)}])
            .push_back({emitter, stream, op.inputs[i]});
      }
    }
  }

  void follow(const Use& use) {
    if (is_carried(use.value) && needs_[use.emitter].insert(use.value).second) {
      const std::vector<Use>& sources = sources_[{use.emitter, use.value}];
      pending_.insert(pending_.end(), sources.begin(), sources.end());
    }
    if (!use.value.is_temp()) return;
    const Code& code = module_.emitters[use.emitter][use.stream];
    std::vector<bool>& visited = visited_[use.emitter][static_cast<std::size_t>(use.stream)];
    const std::size_t index = code.producer(use.value);
    if (visited[index] || vm::is_emit(code.instructions[index].op)) return;
    visited[index] = true;
    if (const auto read = parent_channel(code.instructions[index]))
      pending_.push_back({read->first, Stream::Update, read->second});
    for (const Value input : code.instructions[index].inputs)
      pending_.push_back({use.emitter, use.stream, input});
  }

  const Module& module_;
  Needs needs_;
  std::vector<std::array<std::vector<bool>, vm::kStreams.size()>> visited_;
  // What goes into each channel and inherited input of each emitter.
  std::map<std::pair<std::size_t, Value>, std::vector<Use>> sources_;
  std::vector<Use> pending_;
};

void renumber(EmitterIr& emitter, const std::set<Value>& needed) {
  std::map<Value, Value> numbers;
  std::vector<std::string> channels;
  emitter.inherited = 0;
  for (const Value value : needed) {
    if (value.bank == Bank::Channel) {
      numbers[value] = in_bank(Bank::Channel, channels.size());
      channels.push_back(emitter.channels[value.index]);
    } else {
      numbers[value] = inherited_value(emitter.inherited++);
    }
  }
  emitter.channels = std::move(channels);
  const auto rename = [&](Value& value) {
    if (is_carried(value)) value = numbers.at(value);
  };
  for (Code& code : emitter.streams) {
    for_each_use(code, rename);
    for (Store& store : code.stores) rename(store.slot);
  }
}

}  // namespace

void remove_dead_channels(Module& module) {
  const Needs needs = NeedFinder(module).run();
  for (std::size_t index = 0; index < module.emitters.size(); ++index) {
    EmitterIr& emitter = module.emitters[index];
    for (Code& code : emitter.streams) code = trimmed(std::move(code), needs, index);
    renumber(emitter, needs[index]);
  }
}

}  // namespace mote::compiler
