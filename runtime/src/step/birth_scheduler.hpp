// The last phase of a step: grants room to the emitters that have births queued, in a fixed order,
// and has the newborn initialised, who may log more births in turn. The births of one emitter run
// together, whichever instances they are of.
#pragma once

#include "runtime/src/step/job_merger.hpp"

namespace mote {

void give_births(const Step& step, JobMerger& merger);

}  // namespace mote
