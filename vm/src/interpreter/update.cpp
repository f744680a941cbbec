// The interpreter's part in advancing the living.
//
// An instance's own pages are updated where they lie. A shared page is copied to the staging rows,
// updated there and packed back, which closes its gaps and opens those that the births will fill.
#include <hwy/cache_control.h>

#include <algorithm>
#include <utility>

#include "vm/src/interpreter/flatten.hpp"
#include "vm/src/interpreter/interpreter.hpp"
#include "vm/src/interpreter/page_walk.hpp"

namespace mote::vm {
namespace {

ChannelRun all_channels(const Emitter& emitter) {
  return {0, static_cast<std::uint8_t>(emitter.channel_count())};
}

}  // namespace

void Interpreter::look_ahead(const Pools& pools, Block page) {
  if (page == Block::None) return;
  const Page& header = *pools.get<Page>(page);
  if (header.next != Block::None) hwy::Prefetch(pools.get<Page>(header.next));
  const Rows next = page_rows(pools, header);
  machine_.ahead.add(next.first, sizeof(float) * next.stride * emitter_->channel_count());
}

// Keeps the position from before the step: in the page where frames are drawn between steps, or
// else in scratch for `inspect`.
void Interpreter::save_previous() {
  const Rows rows = machine_.channels();
  machine_.contact.previous = {};
  if (emitter_->saved_channels != 0) {
    machine_.contact.previous = {rows.row(emitter_->channels.size()), rows.stride};
  } else if (machine_.contact.surroundings->inspect != nullptr) {
    machine_.contact.previous = previous_;
  } else {
    return;
  }
  for (std::uint32_t saved = 0; saved < std::max(emitter_->saved_channels, 3U); ++saved) {
    std::copy_n(rows.row(saved < 3 ? saved : emitter_->known.rotation), pad_row(machine_.count),
                machine_.contact.previous.row(saved));
  }
}

void Interpreter::inspect() {
  const Surroundings& around = *machine_.contact.surroundings;
  for (std::size_t index = 0; index < machine_.binding.members.size(); ++index) {
    Bounds bounds;
    if (machine_.alone()) {
      kernels_.take_bounds(machine_, bounds);
      inspected_.add(bounds);
    } else {
      extremes_[index].write(bounds);
    }
    around.inspect(around.user, machine_, machine_.binding.members[index], bounds);
  }
}

void Interpreter::take_lone_bounds(Bounds& bounds) {
  bounds = std::exchange(inspected_, {});
  kernels_.take_bounds(machine_, bounds);
}

void Interpreter::forget_dead() {
  if (std::exchange(machine_.dead.any, false)) machine_.dead.lanes = machine_.dead.silent = {};
}

// Each lane's `dt` is cut into `count`. The dead stay in their lanes until the last.
void Interpreter::run_substeps(std::uint32_t count) {
  const auto write_scaled = [&](Input output, auto scaled) {
    const Lanes dts = machine_.read(kDtInput);
    if (!dts.varies) return machine_.write_shared(input_operand(output), scaled(dts[0]));
    std::transform(dts.data, dts.data + pad_row(machine_.count),
                   machine_.write_row(input_operand(output)), scaled);
  };
  if (emitter_->reads_instance_key) {
    spread(input_operand(Input::InstanceKey), [&](std::size_t index) {
      return std::bit_cast<float>(machine_.binding.members[index].key);
    });
  }
  if (count > 1) write_scaled(Input::Dt, [=](float dt) { return dt / static_cast<float>(count); });
  const auto take_substep = [&](std::uint32_t after) {
    machine_.contact.surface_count = 0;
    run(Stream::Update);
    if (is_flat_) flatten(machine_, false);
    if (emitter_->trail.slots != 0 && emitter_->saved_channels != 0) measure_tails(count);
    if (emitter_->trail.lingers && machine_.dead.any) log_remains(after);
  };
  for (std::uint32_t after = count - 1; after != 0; --after) {
    write_scaled(Input::After, [=](float dt) { return dt * static_cast<float>(after); });
    take_substep(after);
    if (machine_.dead.any) machine_.dead.silent = machine_.dead.lanes;
  }
  machine_.write_shared(input_operand(Input::After), 0);
  take_substep(0);
}

// `step_dt` is the whole step's. Afterwards the machine's `dead` are all that have gone.
void Interpreter::run_update(float step_dt, bool newborn) {
  forget_dead();
  const bool any_unseen = emitter_->flashes && note_unseen(newborn);
  for (Extremes& each : std::span(extremes_).first(machine_.binding.members.size())) each.clear();
  save_previous();
  if (machine_.contact.previous.first != nullptr)
    kernels_.measure(machine_, machine_.contact.previous);
  run_substeps(emitter_->substeps(step_dt));
  if (any_unseen && machine_.dead.any) log_flashes();
  count_deaths(machine_.binding.counts[machine_.binding.emitter], dead_among(0, machine_.count));
  if (machine_.contact.surroundings->inspect != nullptr) inspect();
}

void Interpreter::move_survivors(Rows to, std::uint32_t to_lane) {
  profiled(Stream::Update, 0, [&] {
    kernels_.compact({machine_.channels(), to, to_lane, machine_.count, emitter_->channel_count(),
                      &machine_.dead.lanes});
    return 0;
  });
}

// The page is bound, and its survivors may join `older`. Returns the number that have gone.
std::uint32_t Interpreter::update_page(const Pools& pools, Page& page, Page* older, float dt) {
  if (page.count == 0) return 0;
  machine_.write_shared(kDtInput, dt);
  run_update(dt);
  const std::uint32_t gone = dead_among(0, page.count);
  const std::uint32_t survivors = page.count -= gone;

  // Survivors that must move anyway fill the page before, so dying particles stay tightly packed.
  const std::uint32_t room = older == nullptr ? 0 : older->capacity - older->count;
  if (survivors != 0 && room != 0 && (gone != 0 || survivors <= room)) {
    move_survivors(page_rows(pools, *older), older->count);
    older->count += std::min(room, survivors);
    page.count -= std::min(room, survivors);
  } else if (survivors != 0 && gone != 0) {
    move_survivors(machine_.channels(), 0);
  }
  return gone;
}

Bounds Interpreter::update(Member& member, const Pools& pools, PageList& list, float dt,
                           const Surroundings& around, PageList& emptied, Block upcoming) {
  seat({&member, 1}, staging_, 1);
  machine_.contact.surroundings = &around;
  for (Block next = list.first, before = Block::None; next != Block::None;) {
    const Block header = std::exchange(next, pools.get<Page>(next)->next);
    Page& page = *pools.get<Page>(header);
    machine_.bind_rows(page_rows(pools, page), page.count);
    look_ahead(pools, next != Block::None ? next : upcoming);
    list.live -=
        update_page(pools, page, before == Block::None ? nullptr : pools.get<Page>(before), dt);
    if (page.count != 0) {
      before = header;
    } else {
      unlink_page(pools, list, header);
      link_page(pools, emptied, header);
    }
  }
  Bounds bounds;
  take_lone_bounds(bounds);
  return bounds;
}

void Interpreter::update(Member& member, Rows page, Tenant& tenant, const Surroundings& around) {
  const Rows own = page.from(tenant.first);
  const LaneCopy copy = {own, 0, tenant.count};
  kernels_.stage({&copy, 1}, all_channels(*emitter_), staging_);
  seat({&member, 1}, staging_, tenant.count);
  machine_.contact.surroundings = &around;
  machine_.write_shared(kDtInput, tenant.dt);
  run_update(tenant.dt);
  take_lone_bounds(*tenant.bounds);
  tenant.count -= static_cast<std::uint16_t>(dead_among(0, tenant.count));
  if (machine_.dead.any) move_survivors(staging_, 0);
  kernels_.copy_lanes(staging_, own, tenant.count, emitter_->channel_count());
}

void Interpreter::update(std::span<Member> members, Rows page, std::span<Tenant> tenants,
                         const Surroundings& around, std::span<const std::byte> upcoming) {
  // The members are staged first, and the idle beyond all that a kernel computes.
  std::array<std::uint16_t, kMaxMembers> staged_at;
  std::array<float, kMaxMembers> dts;
  LaneCopy* copies_end = copies_.data();
  std::uint32_t lanes = 0;
  std::size_t seated = 0;
  for (const Tenant& tenant : tenants) {
    if (!tenant.moves) continue;
    members[seated].first = static_cast<std::uint16_t>(lanes);
    members[seated].count = tenant.count;
    dts[seated++] = tenant.dt;
    add_copy(copies_.data(), copies_end, {page.from(tenant.first), lanes, tenant.count});
    staged_at[&tenant - tenants.data()] = static_cast<std::uint16_t>(lanes);
    lanes += tenant.count;
  }
  LaneCopy* const idle_copies = copies_end;
  std::uint32_t spare = page.stride - lanes;
  for (std::uint32_t index = 0, lane = pad_row(lanes);
       seated != tenants.size() && index < tenants.size(); ++index) {
    const Tenant& tenant = tenants[index];
    if (tenant.moves) continue;
    add_copy(idle_copies, copies_end, {page.from(tenant.first), lane, tenant.count});
    staged_at[index] = static_cast<std::uint16_t>(lane);
    lane += tenant.count;
    spare -= tenant.count;
  }
  kernels_.stage({copies_.data(), copies_end}, all_channels(*emitter_), staging_);

  if (!members.empty()) {
    seat(members, staging_, lanes);
    machine_.ahead.add(upcoming.data(), upcoming.size());
    machine_.contact.surroundings = &around;
    spread(kDtInput, [&](std::size_t index) { return dts[index]; });
    run_update(dts[0]);
    spare += dead_among(0, lanes);
  } else {
    forget_dead();
  }

  std::array<LaneMove, kMaxMembers> moves;
  std::size_t move_count = 0;
  std::uint16_t to = 0;
  bool follows = false;  // no gap has been left since the last move
  seated = 0;
  for (Tenant& tenant : tenants) {
    const std::uint16_t from = staged_at[&tenant - tenants.data()];
    if (follows && moves[move_count - 1].from + moves[move_count - 1].count == from) {
      moves[move_count - 1].count += tenant.count;
    } else {
      moves[move_count++] = {from, to, tenant.count};
    }
    if (tenant.moves) {
      take_bounds(seated++, *tenant.bounds);
      tenant.count -= static_cast<std::uint16_t>(dead_among(from, tenant.count));
    }
    const std::uint16_t gap = tenant.count != 0 && tenant.room <= spare ? tenant.room : 0;
    spare -= gap;
    follows = gap == 0;
    tenant.room = tenant.count + gap;
    tenant.first = std::exchange(to, static_cast<std::uint16_t>(to + tenant.room));
  }
  profiled(Stream::Update, 0, [&] {
    kernels_.pack({moves.data(), move_count}, machine_.dead.lanes, emitter_->channel_count(),
                  staging_, page);
    return 0;
  });
}

}  // namespace mote::vm
