#pragma once

#include <stop_token>

#include "core/planning/schedule.h"
#include "core/planning/search/order_problem.h"

namespace arenascope {

/// Searches, for a bounded amount of work, for the order with the lowest peak of live bytes. On a narrow
/// graph it finds the best one. It gives the file's order unless it finds a lower peak.
OperatorOrder lowestPeakOrder(const OrderProblem& problem, const std::stop_token& stop = {});

/// The same for each graph that a schedule runs, with the schedule's scratch. A graph whose own order is as
/// good as any is left out.
std::map<GraphIndex, OperatorOrder> lowerPeakOrders(const Schedule& schedule, OrderRules rules,
                                                    const std::stop_token& stop);

}  // namespace arenascope
