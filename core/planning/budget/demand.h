#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// The names of the two ends of a runtime's one block, in `Piece::holds`.
constexpr std::string_view headPiece = "head";
constexpr std::string_view tailPiece = "tail";

/// The head comes first, since the kernels work in it.
std::vector<Piece> splitPieces(Bytes headPart, Bytes tailPart);

/// Whether the arena holds the single buffers that were chosen for the bank of its name.
bool isMadeForBank(const Schedule& schedule, ArenaIndex arena);

/// What the plan asks of a device. Its arenas must have been measured, and its findings made.
Demand demandOf(const Plan& plan);

/// False on a device with Linux, where the model is a file like any other.
bool hasFlash(const PlanOptions& options);

/// What reports call the place of the model's own bytes: "Flash", or "File" where there is none.
std::string_view storageTitle(const PlanOptions& options);

/// The budget that a verdict holds a plan to: without the flash, where there is none.
BudgetOptions judgedBudget(const PlanOptions& options);

/// The bytes of the model's file or generated program, which lie in flash if there is any; 0 for a list of
/// buffers.
Bytes flashBytesOf(const Schedule& schedule);

}  // namespace arenascope
