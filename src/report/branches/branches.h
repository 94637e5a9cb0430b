// What the `branches` subcommands print to standard output, and the page that they write.
#pragma once

#include "branch/training/evaluation.h"

namespace cyclecast::branches {
struct ProgramGraph;
}

namespace cyclecast::report {

void print_text(const branches::Study& study);
void print_json(const branches::Study& study);
/// Prints a row for each program and predictor, and then rows for the averages.
void print_csv(const branches::Study& study);
/// Writes the page of --html. Throws Failure.
void save_page(const branches::Study& study, const std::string& path);

/// Prints a header, and a row with the features of each branch.
void print_csv(const branches::BranchTable& table);

void print_graph_json(const branches::ProgramGraph& graph);
void print_graph_dot(const branches::ProgramGraph& graph);

/// Draws the model's first tree in Graphviz's language, down to `depth` splits. Throws Failure.
std::string tree_as_dot(const branches::StoredModel& model, unsigned depth);

}  // namespace cyclecast::report
