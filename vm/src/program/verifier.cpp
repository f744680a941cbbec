#include "vm/src/program/verifier.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>

#include "vm/src/program/drawing.hpp"
#include "vm/src/program/given.hpp"
#include "vm/src/program/pixel_stream.hpp"

namespace mote::vm {
namespace {

// Each check returns the cause of the first fault, or null.
using Fault = const char*;

Status to_status(Fault fault) {
  return fault == nullptr ? Status{} : Error{ErrorCode::BadBytecode, fault};
}

bool all_finite(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

class StreamVerifier {
 public:
  StreamVerifier(const Program& program, const Emitter& emitter, Stream stream)
      : program_(program), emitter_(emitter), stream_(stream) {
    if (stream != Stream::Init) channel_written_.set();
  }

  Fault run() {
    for (const Instruction& instruction : emitter_.stream(stream_)) {
      if (const Fault fault = check(instruction)) return fault;
      if (instruction.op == Op::FindParent)
        followed_ = &program_.emitters[instruction.operands[0].index];
      if (const Fault fault = tally(op_info(instruction.op))) return fault;
    }
    if (stream_ == Stream::Init && channel_written_.count() != emitter_.channels.size()) {
      return "the init stream leaves a channel unwritten";
    }
    if (stream_ == Stream::Draw && observers_ != 1) return "a draw stream needs one Observe";
    return nullptr;
  }

 private:
  [[nodiscard]] bool per_particle() const { return stream_ >= Stream::Init; }

  [[nodiscard]] bool is_input(std::uint32_t index) const {
    const bool is_for_update = index == static_cast<std::uint32_t>(Input::After) ||
                               index == static_cast<std::uint32_t>(Input::InstanceKey);
    switch (stream_) {
      case Stream::Tick: return index <= static_cast<std::uint32_t>(Input::Time);
      case Stream::Init: return index < emitter_.input_rows() && !is_for_update;
      case Stream::Update: return index == static_cast<std::uint32_t>(Input::Dt) || is_for_update;
      default: return false;
    }
  }

  [[nodiscard]] bool readable(Operand operand) const {
    const std::uint32_t index = operand.index;
    switch (operand.bank) {
      case Bank::Constant: return index < program_.constants.size();
      case Bank::Param: return index < program_.param_floats;
      case Bank::Uniform: return index < emitter_.uniforms;
      case Bank::Step:
        return stream_ != Stream::Setup && index < step_floats(program_.attach_points.size());
      case Bank::Channel:
        return per_particle() && index < emitter_.channels.size() && channel_written_[index];
      case Bank::Input: return is_input(index);
      case Bank::Register: return index < emitter_.registers && register_written_[index];
      default: return false;
    }
  }

  [[nodiscard]] bool may_vary(Operand operand) const {
    return operand.bank == Bank::Channel || operand.bank == Bank::Input ||
           (operand.bank == Bank::Register && register_varies_[operand.index]);
  }

  [[nodiscard]] bool names_something(const Attribute& input, std::size_t index) const {
    switch (input.type) {
      case Type::Keyword:
        return index <= static_cast<std::size_t>(std::ranges::count(input.keywords, '|'));
      case Type::Look: return index < program_.looks.size();
      case Type::Table: return index < program_.tables.size();
      case Type::Mesh: return index < program_.meshes.size();
      case Type::Curve: return index < program_.curves.size() && program_.curves[index].width == 1;
      case Type::Gradient:
        return index < program_.curves.size() && program_.curves[index].width == 4;
      case Type::Emitter: return index < program_.emitters.size();
      case Type::Counter: return index < emitter_.counters;
      default: return true;
    }
  }

  [[nodiscard]] Fault check_input(const Attribute& input, Operand operand) const {
    if (is_immediate(input.type)) {
      const bool valid = operand.bank == Bank::Immediate && names_something(input, operand.index);
      return valid ? nullptr : "an instruction names something that the effect does not have";
    }
    if (!readable(operand)) return "an instruction reads a value that its stream does not have";
    if (input.vary == Vary::Constant && operand.bank != Bank::Constant) {
      return "an operand that must be constant is not";
    }
    return nullptr;
  }

  [[nodiscard]] bool writable(Operand operand, bool varies) const {
    const std::uint32_t index = operand.index;
    switch (operand.bank) {
      case Bank::Register: return index < emitter_.registers;
      case Bank::Channel:
        return (stream_ == Stream::Init || stream_ == Stream::Update) &&
               index < emitter_.channels.size();
      case Bank::Uniform: return !per_particle() && !varies && index < emitter_.uniforms;
      default: return false;
    }
  }

  void note_written(Operand operand, bool varies) {
    if (operand.bank == Bank::Channel) channel_written_[operand.index] = true;
    if (operand.bank != Bank::Register) return;
    register_written_[operand.index] = true;
    register_varies_[operand.index] = varies;
  }

  // Counts the ops of which a stream may have only so many.
  Fault tally(const OpInfo& info) {
    if (info.op == Op::Observe) ++observers_;
    if (info.op == Op::Collide && ++collides_ > 1) return "an emitter has more than one Collide";
    if (info.stage == Stage::Collide && ++surfaces_ > kMaxSurfaces)
      return "an emitter has too many collision ops";
    if ((info.stage == Stage::Births || info.op == Op::TriggeredBurst) && ++sources_ > kMaxCounters)
      return "an emitter has too many Spawn and Burst ops";
    if ((info.stage == Stage::Draw || info.stage == Stage::Light) && ++drawers_ > kMaxDrawingOps)
      return "an emitter has too many drawing ops";
    return nullptr;
  }

  // Each inherited float is given twice: at the start of the step and at its end.
  [[nodiscard]] Fault check_bequest(Operand child, std::size_t repeated) const {
    const std::size_t inherited = program_.emitters[child.index].inherited;
    return repeated == 2 * inherited ? nullptr : "an Emit does not give what its children inherit";
  }

  // Only the update stream knows of deaths and hits.
  [[nodiscard]] Fault check_emit(const Instruction& emit, std::size_t repeated) const {
    const auto on = static_cast<EmitOn>(emit.operands[0].index);
    if ((on == EmitOn::Birth) != (stream_ == Stream::Init))
      return "an Emit is in a stream where its event does not happen";
    return check_bequest(emit.operands[1], repeated);
  }

  [[nodiscard]] Fault check_drawn_mesh(const Instruction& mesh) const {
    const Operand colored = mesh.operands[input_offset(op_info(Op::Mesh), "colored")];
    const std::size_t triangle_bytes = 3 * mesh_vertex_bytes(colored.index != 0);
    const std::size_t bytes = program_.tables[mesh.operands[0].index].floats.size_bytes();
    if (bytes % triangle_bytes != 0) return "a drawn mesh has part of a triangle";
    return bytes / triangle_bytes <= kMaxDrawnTriangles ? nullptr
                                                        : "a drawn mesh has too many triangles";
  }

  [[nodiscard]] Fault check_event(const Instruction& event) const {
    if ((static_cast<EventOn>(event.operands[0].index) == EventOn::Birth) !=
        (stream_ == Stream::Init))
      return "an Event is in a stream where it does not happen";
    return check_topic(event, program_.events);
  }

  static Fault check_topic(const Instruction& instruction,
                           std::span<const std::string_view> names) {
    const Operand topic = instruction.operands[input_offset(op_info(instruction.op), "topic")];
    return topic.index < names.size()
               ? nullptr
               : "an instruction names something that the effect does not have";
  }

  [[nodiscard]] Fault check_field(const Instruction& field) const {
    constexpr Fault kMisfit = "a Field's table is not of the size that it states";
    const std::span<const float> grid = program_.tables[field.operands[0].index].floats;
    if (grid.size() < kFieldHeaderFloats) return kMisfit;
    double floats = 3;
    for (const float cells : grid.first(kFieldHeaderFloats)) {
      if (!(cells >= 1) || cells != std::floor(cells)) return kMisfit;
      floats *= cells;
    }
    return floats == static_cast<double>(grid.size() - kFieldHeaderFloats) ? nullptr : kMisfit;
  }

  // Parents are updated first, by their level, and a stream looks for them once.
  [[nodiscard]] Fault check_parent(const Instruction& instruction) const {
    const Emitter& parent = program_.emitters[instruction.operands[0].index];
    if (parent.level >= emitter_.level)
      return "an emitter follows one that does not come before it";
    if (instruction.operands[1].index >= parent.channels.size())
      return "an instruction reads a channel that the parent does not have";
    if (instruction.op == Op::FindParent)
      return followed_ == nullptr ? nullptr : "an emitter has more than one FindParent";
    return followed_ == &parent ? nullptr
                                : "a ParentValue has no FindParent of its emitter before it";
  }

  static Fault check_points(std::size_t operands, std::size_t least) {
    return operands % 3 == 0 && operands / 3 >= least ? nullptr : "an instruction lacks its points";
  }

  // Each corner is a point and a time.
  static Fault check_trail(const Instruction& trail, std::size_t repeated) {
    const std::size_t cap = trail.operands[input_offset(op_info(Op::Trail), "cap")].index;
    const std::size_t corners = trail.operands[input_offset(op_info(Op::Trail), "corners")].index;
    if (cap != 0 && cap != kImageCap && cap != kRoundCap) return "a Trail's cap is unknown";
    if (corners > kMaxTrailCorners) return "a Trail has too many corners";
    const std::size_t samples = repeated - std::min(repeated, 4 * corners);
    return samples / 3 > kMaxTrailSegments + 1 ? "a Trail has too many segments"
                                               : check_points(samples, 2);
  }

  static Fault check_ribbon(const Instruction& ribbon) {
    const std::size_t form = ribbon.operands[input_offset(op_info(Op::Ribbon), "form")].index;
    return form <= static_cast<std::size_t>(RibbonForm::Swivel) ? nullptr
                                                                : "a Ribbon's form is unknown";
  }

  // What the op table cannot say. The inputs are good, and `repeated` of them follow the fixed
  // ones.
  [[nodiscard]] Fault check_own_rules(const Instruction& instruction, std::size_t repeated) const {
    const OpInfo& info = op_info(instruction.op);
    if (info.stage == Stage::Draw) {
      const Look& look = program_.looks[instruction.operands[input_offset(info, "look")].index];
      if (repeated < look.program.values) return "a drawing op lacks its pixel program's values";
      repeated -= look.program.values;
    }
    if (repeated != 0 &&
        (info.repeated.empty() || (info.stage == Stage::Draw && info.repeated == "values")))
      return "an instruction has too many operands";
    switch (instruction.op) {
      case Op::Emit: return check_emit(instruction, repeated);
      case Op::TimedEmit: return check_bequest(instruction.operands[0], repeated);
      case Op::Event: return check_event(instruction);
      case Op::TriggeredBurst: return check_topic(instruction, program_.triggers);
      case Op::ShapePoint: return check_topic(instruction, program_.shapes);
      case Op::Field: return check_field(instruction);
      case Op::Mesh: return check_drawn_mesh(instruction);
      case Op::FindParent:
      case Op::ParentValue: return check_parent(instruction);
      case Op::Bounds: return check_points(repeated, 1);
      case Op::Ribbon: return check_ribbon(instruction);
      case Op::Trail: return check_trail(instruction, repeated);
      case Op::Collide:
        return repeated == 4 * surfaces_ || repeated == 4 * surfaces_ + kSurfacePlaceFloats
                   ? nullptr
                   : "a Collide does not give a material for each surface";
      default: return nullptr;
    }
  }

  // A Collide leaves its hit, which comes last, unwritten unless it is `noted`.
  static std::uint32_t written_outputs(const Instruction& instruction) {
    const bool skips_hit = instruction.op == Op::Collide && instruction.operands[0].index == 0;
    return output_count(op_info(instruction.op)) - (skips_hit ? operand_width(Type::Hit) : 0);
  }

  Fault check(const Instruction& instruction) {
    const OpInfo& info = op_info(instruction.op);
    if (!allowed_in(info, stream_)) return "an op is in a stream where it cannot run";
    const std::uint32_t fixed = input_count(info);
    if (instruction.input_count < fixed) return "an instruction has too few operands";

    Fault fault = nullptr;
    bool varies = info.effect != SideEffect::None;
    const Operand* next = instruction.operands;
    const auto check_next = [&](const Attribute& input) {
      for (std::uint32_t i = 0; i < operand_width(input.type) && fault == nullptr; ++i, ++next) {
        fault = check_input(input, *next);
        varies = varies || (fault == nullptr && may_vary(*next));
      }
    };
    for_each_input(info, check_next);
    for (std::uint32_t i = fixed; i < instruction.input_count; ++i) check_next({info.repeated});
    if (fault == nullptr) fault = check_own_rules(instruction, instruction.input_count - fixed);
    if (fault != nullptr) return fault;

    const std::span<const Operand> outputs(instruction.outputs(), output_count(info));
    for (const Operand output : outputs) {
      if (!writable(output, varies)) return "an instruction writes where its stream may not";
    }
    for (const Operand output : outputs.first(written_outputs(instruction)))
      note_written(output, varies);
    return nullptr;
  }

  const Program& program_;
  const Emitter& emitter_;
  Stream stream_;
  std::bitset<kMaxChannels> channel_written_;
  std::bitset<kMaxRegisters> register_written_;
  std::bitset<kMaxRegisters> register_varies_;
  const Emitter* followed_ = nullptr;
  std::size_t observers_ = 0;
  std::size_t collides_ = 0;
  std::size_t surfaces_ = 0;
  std::size_t sources_ = 0;
  std::size_t drawers_ = 0;
};

Fault check_inlet(const Emitter& emitter, const Inlet& inlet) {
  const bool is_attribute = !inlet.name.starts_with(kGivenMark);
  const std::uint32_t width = inlet.name == kPositionInlet || inlet.name == kVelocityInlet ? 3 : 1;
  const bool fits = is_attribute ? inlet.width >= 1 && inlet.width <= 4 : inlet.width == width;
  return fits && inlet.first + inlet.width + (is_attribute ? 1U : 0U) <= emitter.inherited
             ? nullptr
             : "an inlet is not among what its emitter inherits";
}

Fault check_emitter(const Program& program, const Emitter& emitter) {
  if (emitter.pose > program.attach_points.size())
    return "an emitter follows an attach point that the effect does not have";
  if (!(emitter.longest_step >= kShortestSubstep && emitter.linger >= 0))
    return "an emitter's longest step or lingering time is out of range";
  if (emitter.channels.size() > kMaxChannels) return "an emitter has too many channels";
  if (emitter.uniforms > kMaxUniforms) return "an emitter has too many uniforms";
  if (emitter.counters > kMaxCounters) return "an emitter has too many counters";
  if (emitter.inherited > kMaxInherited) return "an emitter inherits too many values";
  if (emitter.registers > kMaxRegisters) return "an emitter has too many registers";
  if (emitter.min_quality > kMaxQuality) return "an emitter's least quality is out of range";
  for (const Inlet& inlet : emitter.inlets) {
    if (const Fault fault = check_inlet(emitter, inlet)) return fault;
  }
  for (const Stream stream : kStreams) {
    if (const Fault fault = StreamVerifier(program, emitter, stream).run()) return fault;
  }
  return nullptr;
}

Fault check_pixel_program(const Look& look, std::size_t index) {
  const PixelProgram& program = look.program;
  if (program.values > kMaxPixelValues || program.textures.size() > kMaxPixelTextures ||
      program.constants.size() > kMaxPixelConstants)
    return "a pixel program has too many values, textures or constants";
  if (program.empty() && (program.values != 0 || !program.textures.empty()))
    return "a drawing op has values or textures, and no pixel program";
  if (look.measures_along && program.values == 0) return "a pixel program has no value for `along`";
  for (const PixelTexture& texture : program.textures) {
    if (texture.wrap > Wrap::Mirror || texture.filter > Filter::Nearest)
      return "a wrap or filter is unknown";
  }
  if (!all_finite(program.constants)) return "a pixel program has a constant that is not finite";
  return check_pixel_streams(program, index);
}

Fault check_look(const Look& look) {
  if (look.function.source > BlendFactor::SrcAlphaSaturate ||
      look.function.destination >= BlendFactor::SrcAlphaSaturate ||
      !all_finite(look.function.constant)) {
    return "a blend function is not one of OpenGL's";
  }
  if (look.order > Order::NewestFirst) return "a draw order is unknown";
  if (look.wrap > Wrap::Mirror || look.filter > Filter::Nearest)
    return "a wrap or filter is unknown";
  if (std::abs(look.layer) > kMaxLayer) return "a layer is out of range";
  if (look.materials.empty() || look.materials.size() > kMaxVariants) {
    return "a drawing op has no variants, or too many";
  }
  for (const Material& material : look.materials) {
    const std::uint32_t tiles = std::uint32_t{material.region.columns} * material.region.rows;
    if (tiles == 0 || tiles > kMaxTiles) return "a region has no tiles, or too many";
    if (!all_finite(material.region.corners)) return "a region has a corner that is not finite";
    for (const MaterialSetting& setting : kMaterialSettings) {
      const float value = material.*setting.member;
      if (!(std::isfinite(value) && value >= setting.least && value <= setting.most))
        return "a material's setting is out of range";
    }
    if (material.blend > Blend::Distort || material.blend != look.materials[0].blend) {
      return "a blend is unknown, or differs between variants";
    }
  }
  return nullptr;
}

Fault check_program(const Program& program) {
  if (!(program.duration > 0)) return "the effect's duration is not positive";
  if (program.loop && !(program.duration >= kMinLoopDuration && std::isfinite(program.duration))) {
    return "the effect's loop is too short, or has no end";
  }
  if (!(program.prewarm >= 0 && program.prewarm <= kMaxPrewarm)) {
    return "the effect's prewarm is out of range";
  }
  if (!(program.linger >= 0)) return "the effect's lingering time is out of range";
  if (program.attach_points.size() > kMaxAttachPoints)
    return "the effect has too many attach points";
  for (const AttachPoint& point : program.attach_points) {
    if (!all_finite(point.position)) return "an attach point is not finite";
  }
  if (program.param_floats > kMaxParamFloats) return "the effect has too many parameters";
  if (program.triggers.size() > kMaxTriggers || program.shapes.size() > kMaxShapes ||
      program.events.size() > kMaxEventNames)
    return "the effect has too many triggers, shapes or events";
  if (!program.triggers.empty() && program.triggers[0] != kStopTrigger)
    return "the effect's first trigger is not `stop`";
  for (const Param& param : program.all_params) {
    for (std::uint32_t i = 0; i < param.width; ++i) {
      const float value = param.value[i];
      if (!(std::isfinite(value) && param.min[i] <= value && value <= param.max[i])) {
        return "a parameter's value is outside its limits";
      }
    }
  }
  for (const Mesh& mesh : program.meshes) {
    if (mesh.triangles.empty() || mesh.triangles.size() > kMaxMeshTriangles * kTriangleFloats) {
      return "a mesh has no triangles, or too many";
    }
    if (!all_finite(mesh.triangles)) return "a mesh has a corner that is not finite";
  }
  for (const Table& table : program.tables) {
    if (table.floats.empty() || table.floats.size() > kMaxTableFloats)
      return "a table is empty, or too long";
    if (!all_finite(table.floats)) return "a table has an entry that is not finite";
  }
  for (std::size_t index = 0; index < program.looks.size(); ++index) {
    if (const Fault fault = check_look(program.looks[index])) return fault;
    if (const Fault fault = check_pixel_program(program.looks[index], index)) return fault;
  }
  if (program.emitters.empty() || program.emitters.size() > kMaxEmitters) {
    return "the effect has no emitters, or too many";
  }
  for (const Emitter& emitter : program.emitters) {
    if (const Fault fault = check_emitter(program, emitter)) return fault;
  }
  return nullptr;
}

Fault check_curve(const Curve& curve) {
  if (curve.interpolation > Interpolation::Smooth) return "a curve's interpolation is unknown";
  if (curve.width != 1 && curve.width != 4) return "a curve is neither 1 nor 4 wide";
  if (curve.keys.empty() || curve.key_count() > kMaxCurveKeys) {
    return "a curve has no keys, or too many";
  }
  if (!all_finite(curve.keys)) return "a curve has a key that is not finite";
  for (std::size_t key = 1; key < curve.key_count(); ++key) {
    if (curve.input(key) < curve.input(key - 1)) return "a curve's keys are out of order";
  }
  return nullptr;
}

}  // namespace

Status verify_curve(const Curve& curve) { return to_status(check_curve(curve)); }

Status verify(const Program& program) { return to_status(check_program(program)); }

}  // namespace mote::vm
