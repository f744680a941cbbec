// The second phase of a step: the living are advanced, a page or a cohort to a job.
#pragma once

#include "runtime/src/step/job_merger.hpp"

namespace mote {

// Updates what `sources` have marked and listed, and hands what that logs to `merger`.
void update_pages(const Step& step, std::span<const SourcesJob> sources, JobMerger& merger);

}  // namespace mote
