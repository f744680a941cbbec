#include "tests/shaders/spirv_rules.hpp"

#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <glslang/SPIRV/spirv.hpp>
#include <map>
#include <span>
#include <stdexcept>
#include <utility>

namespace mote::test {
namespace {

using SpirvId = std::uint32_t;

struct SpirvOp {
  int code = 0;
  SpirvId result = 0;
  std::vector<SpirvId> ids;  // that it reads
  std::vector<std::uint32_t> words;
  bool has_gradients = false;
};

spv_result_t append_op(void* ops, const spv_parsed_instruction_t* parsed) {
  SpirvOp op = {
      parsed->opcode, parsed->result_id, {}, {parsed->words, parsed->words + parsed->num_words}};
  for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands)) {
    const std::uint32_t word = op.words[operand.offset];
    if (operand.type == SPV_OPERAND_TYPE_ID) op.ids.push_back(word);
    if (operand.type == SPV_OPERAND_TYPE_IMAGE)
      op.has_gradients = (word & spv::ImageOperandsGradMask) != 0;
  }
  static_cast<std::vector<SpirvOp>*>(ops)->push_back(op);
  return SPV_SUCCESS;
}

bool takes_derivatives(int code) {
  return (code >= spv::OpDPdx && code <= spv::OpFwidthCoarse) || code == spv::OpImageQueryLod ||
         code == spv::OpImageSampleImplicitLod || code == spv::OpImageSampleDrefImplicitLod ||
         code == spv::OpImageSampleProjImplicitLod || code == spv::OpImageSampleProjDrefImplicitLod;
}

// Marks what may differ between neighbouring pixels. Marks are only added, so passes settle.
class Divergence {
 public:
  // Returns the derivatives that are unsafe.
  int settle(const std::vector<SpirvOp>& ops) {
    for (std::size_t before = 1; std::exchange(before, marks()) != marks();) {
      unsafe_ = 0;
      for (const SpirvOp& op : ops) visit(op);
    }
    return unsafe_;
  }

 private:
  struct Construct {
    SpirvId merge;
    SpirvId next_turn;  // 0 unless it is a loop
  };

  [[nodiscard]] std::size_t marks() const {
    return varying_.size() + split_.size() + discards_.size();
  }
  [[nodiscard]] bool is_split() const {
    return has_left_ || split_.contains(function_) ||
           std::ranges::any_of(open_,
                               [&](const Construct& each) { return split_.contains(each.merge); });
  }
  SpirvId variable_of(SpirvId pointer) {
    return roots_.try_emplace(pointer, pointer).first->second;
  }

  // Some pixels are missing from all that follows, and from later turns of any loop.
  void leave() {
    has_left_ = true;
    for (const Construct& each : open_) {
      if (each.next_turn != 0) split_.insert(each.merge);
    }
  }

  // A break or a continue.
  void jump(SpirvId target) {
    for (const Construct& each : open_) {
      if (each.next_turn != 0 && (target == each.merge || target == each.next_turn) &&
          split_.contains(open_.back().merge))
        split_.insert(each.merge);
    }
  }

  void call(const SpirvOp& op, bool varies) {
    const SpirvId callee = op.ids[0];
    if (is_split()) split_.insert(callee);
    const std::vector<SpirvId>& parameters = parameters_[callee];
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (varying_.contains(op.ids[i + 1])) varying_.insert(parameters[i]);
      if (varies) varying_.insert(variable_of(op.ids[i + 1]));  // it may be written
    }
    if (discards_.contains(callee)) discard();
  }

  void discard() {
    discards_.insert(function_);
    leave();
  }

  void visit(const SpirvOp& op) {
    const bool varies =
        std::ranges::any_of(op.ids, [&](SpirvId id) { return varying_.contains(id); });
    if (varies && op.result != 0) varying_.insert(op.result);
    unsafe_ += takes_derivatives(op.code) && is_split() ? 1 : 0;
    switch (op.code) {
      case spv::OpFunction:
        function_ = op.result;
        parameters_[function_].clear();
        has_left_ = false;
        break;
      case spv::OpFunctionParameter: parameters_[function_].push_back(op.result); break;
      case spv::OpVariable:
        if (op.words[3] == spv::StorageClassInput) varying_.insert(op.result);
        break;
      case spv::OpAccessChain: roots_[op.result] = variable_of(op.ids[0]); break;
      case spv::OpStore:
        if (varies || is_split()) varying_.insert(variable_of(op.ids[0]));
        break;
      case spv::OpSelectionMerge: open_.push_back({op.ids[0], 0}); break;
      case spv::OpLoopMerge: open_.push_back({op.ids[0], op.ids[1]}); break;
      case spv::OpLabel:
        if (!open_.empty() && open_.back().merge == op.result) open_.pop_back();
        break;
      case spv::OpBranchConditional:
      case spv::OpSwitch:
        if (varies) split_.insert(open_.back().merge);
        break;
      case spv::OpBranch: jump(op.ids[0]); break;
      case spv::OpFunctionCall: call(op, varies); break;
      case spv::OpKill: discard(); break;
      case spv::OpReturn:
      case spv::OpReturnValue:
        if (varies || is_split()) varying_.insert(function_);
        if (is_split()) leave();
        break;
      default: break;
    }
  }

  std::set<SpirvId> varying_;  // values, variables, and functions by their results
  std::set<SpirvId>
      split_;  // constructs by their merge blocks, and functions, that only some enter
  std::set<SpirvId> discards_;  // functions
  std::map<SpirvId, SpirvId> roots_;
  std::map<SpirvId, std::vector<SpirvId>> parameters_;
  std::vector<Construct> open_;
  SpirvId function_ = 0;
  bool has_left_ = false;
  int unsafe_ = 0;
};

}  // namespace

FragmentTraits traits_of_fragment(const tools::Spirv& module) {
  std::vector<SpirvOp> ops;
  spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_0);
  const spv_result_t parsed =
      spvBinaryParse(context, &ops, module.data(), module.size(), nullptr, append_op, nullptr);
  spvContextDestroy(context);
  if (parsed != SPV_SUCCESS) throw std::runtime_error("it is not SPIR-V");

  FragmentTraits traits = {.unsafe_derivatives = Divergence().settle(ops)};
  std::map<SpirvId, std::string> names;
  for (const SpirvOp& op : ops) {
    traits.derivatives += takes_derivatives(op.code) ? 1 : 0;
    traits.gradient_reads += op.has_gradients ? 1 : 0;
    if (op.code == spv::OpName) names[op.ids[0]] = reinterpret_cast<const char*>(&op.words[2]);
    if (op.code == spv::OpDecorate &&
        (op.words[2] == spv::DecorationFlat || op.words[2] == spv::DecorationCentroid ||
         op.words[2] == spv::DecorationBuiltIn))
      names.erase(op.ids[0]);
    if (op.code == spv::OpVariable && op.words[3] == spv::StorageClassInput &&
        names.contains(op.result))
      traits.at_middle.insert(names[op.result]);
  }
  return traits;
}

}  // namespace mote::test
