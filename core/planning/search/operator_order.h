#pragma once

#include <stop_token>

#include "core/planning/schedule.h"
#include "core/planning/search/order_problem.h"

namespace arenascope {

/// The order with the lowest peak of live bytes that a bounded amount of work finds: the lowest there is, if
/// the graph is narrow. It is the file's order unless it has a lower peak than that.
OperatorOrder lowestPeakOrder(const OrderProblem& problem, const std::stop_token& stop = {});

/// The same for each graph that a schedule runs, with the schedule's scratch. A graph whose own order is as
/// good as any is left out.
std::map<GraphIndex, OperatorOrder> lowerPeakOrders(const Schedule& schedule, OrderRules rules,
                                                    const std::stop_token& stop);

}  // namespace arenascope
