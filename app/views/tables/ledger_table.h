#pragma once

#include "app/widgets/table_model.h"
#include "core/planning/analysis/ledger.h"

namespace arenascope {

using LedgerPtr = std::shared_ptr<const std::vector<LedgerEntry>>;

/// An item is a position in `ledger`. A filter that is a number keeps the entries of that step.
TableContent ledgerTable(const PlanPtr& plan, const LedgerPtr& ledger);

/// "+ claim conv2".
QString ledgerEntryText(const Plan& plan, const LedgerEntry& entry);

}  // namespace arenascope
