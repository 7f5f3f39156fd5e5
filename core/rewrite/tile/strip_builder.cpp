#include "core/rewrite/tile/strip_builder.h"

namespace arenascope::tiling {

StripBuilder::StripBuilder(const Network& network)
    : network_(network),
      maker_(network, graph_),
      turnOf_(network.layers.size()),
      lifetimes_(network.images.size()),
      turns_(network.layers.size()),
      needed_(network.images.size()),
      current_(network.images.size()),
      shares_(network.layers.size()) {
    for (const TensorIndex tensor : network.images.indexes()) {
        const Image& image = network.images[tensor];
        if (image.bytes > 0 &&
            (image.isInput || image.isOutput || image.producer.valid() || !image.readers.empty())) {
            headTensors_.push_back(tensor);
        }
    }
}

void StripBuilder::takeOrder(const Recipe& recipe) {
    recipe_ = &recipe;
    if (order_ == recipe.order) {
        return;
    }
    order_ = recipe.order;
    const auto turns = static_cast<std::int32_t>(order_.size());
    for (std::int32_t turn = 0; turn < turns; ++turn) {
        turnOf_[order_[turn]] = turn;
    }
    for (const TensorIndex tensor : headTensors_) {
        const Image& image = network_.images[tensor];
        Range& lifetime = lifetimes_[tensor];
        lifetime.begin = image.producer.valid() ? turnOf_[image.producer] : -1;
        lifetime.end = image.isOutput ? turns : std::max(lifetime.begin, 0);
        for (const LayerIndex reader : image.readers) {
            lifetime.end = std::max(lifetime.end, turnOf_[reader]);
        }
    }
}

const Layer& StripBuilder::layerAt(std::int32_t turn) const {
    return network_.layers[order_[turn]];
}

bool StripBuilder::madeInSection(TensorIndex tensor) const {
    return lifetimes_[tensor].begin >= section_->turns.begin;
}

StripBuilder::Task& StripBuilder::task(std::int32_t strip, std::int32_t turn) {
    return tasks_[strip * section_->turns.count() + turn - section_->turns.begin];
}

StripGraph* StripBuilder::build(const Recipe& recipe, Range turns) {
    takeOrder(recipe);
    graph_.pieces.clear();
    graph_.calls.clear();
    graph_.operands.clear();
    maker_.context = {};
    maker_.leastSplitGain = recipe.leastSplitGain;
    const auto aliveBefore = [&](TensorIndex tensor, std::int32_t turn) {
        return lifetimes_[tensor].begin < turn && turn <= lifetimes_[tensor].end;
    };
    for (const TensorIndex tensor : headTensors_) {
        if (aliveBefore(tensor, turns.begin)) {
            current_[tensor] = maker_.given(tensor);
        }
    }
    std::int32_t next = turns.begin;
    for (const Section& section : recipe.sections) {
        if (!addSection({.turns = {next, section.turns.begin}}) || !addSection(section)) {
            return nullptr;
        }
        next = section.turns.end;
    }
    if (!addSection({.turns = {next, turns.end}})) {
        return nullptr;
    }
    for (const TensorIndex tensor : headTensors_) {
        if (aliveBefore(tensor, turns.end)) {
            graph_.pieces[current_[tensor]].last = static_cast<std::int32_t>(graph_.calls.size()) - 1;
        }
    }
    return &graph_;
}

std::int32_t StripBuilder::groupedLayers(const Recipe& recipe, std::int32_t turn, std::int32_t end) const {
    std::int32_t last = turn;
    if (network_.layers[recipe.order[turn]].splitsChannels) {
        for (; last + 1 < end; ++last) {
            const Image& made = network_.images[network_.layers[recipe.order[last]].outputs[0]];
            const LayerIndex next = recipe.order[last + 1];
            if (made.isOutput || made.readers.size() != 1 || made.readers[0] != next ||
                !network_.layers[next].channelWise) {
                break;
            }
        }
    }
    return last - turn + 1;
}

bool StripBuilder::addSection(const Section& section) {
    const auto [begin, end] = section.turns;
    section_ = &section;
    strips_ = static_cast<std::int32_t>(section.cuts.size()) + 1;
    tasks_.assign(static_cast<std::size_t>(strips_) * section.turns.count(), {});
    std::fill(turns_.begin() + begin, turns_.begin() + end, Turn{});
    for (std::int32_t turn = begin; turn < end; ++turn) {
        if (const std::int32_t groups = recipe_->choices[order_[turn]].groups; groups > 1) {
            turns_[turn].grouped = groupedLayers(*recipe_, turn, end);
            if (turns_[turn].grouped > 1 && network_.images[layerAt(turn).outputs[0]].channels < groups) {
                return false;
            }
            for (std::int32_t inside = turn; inside + 1 < turn + turns_[turn].grouped; ++inside) {
                turns_[inside].insideGroups = true;
            }
        }
        if (strips_ > 1) {
            if (!layerAt(turn).kind) {
                return false;
            }
            const Range lifetime = lifetimes_[layerAt(turn).outputs[0]];
            turns_[turn].joined = lifetime.end >= end || lifetime.end == turn;
            shares_[turn].clear();
        }
    }
    for (std::int32_t strip = 0; strip < strips_; ++strip) {
        if (!(strips_ == 1 ? findWholeTasks() : findTasks(strip))) {
            return false;
        }
    }
    if (strips_ > 1) {
        sliceInputs();
    }
    for (std::int32_t strip = 0; strip < strips_; ++strip) {
        for (std::int32_t turn = begin; turn < end; turn += turns_[turn].grouped) {
            addLayer(strip, turn);
        }
    }
    joinStrips();
    return true;
}

bool StripBuilder::findWholeTasks() {
    for (std::int32_t turn = section_->turns.begin; turn < section_->turns.end; ++turn) {
        const auto rows = rowsOfWhole(network_, layerAt(turn), recipe_->choices[order_[turn]].pads);
        if (!rows) {
            return false;
        }
        task(0, turn).rows = *rows;
    }
    return true;
}

/// A strip's share ends at its cut, or further on if the strip computes those rows anyway.
Range StripBuilder::takeShare(std::int32_t strip, std::int32_t turn, Range needed) {
    const std::int32_t height = network_.images[layerAt(turn).outputs[0]].height;
    const std::int64_t cut = strip + 1 < strips_ ? section_->cuts[strip] : Section::fullHeight;
    std::int32_t reach = Section::rowAt(cut, height);
    if (!needed.empty()) {
        reach = std::max(reach, section_->upwards ? height - needed.begin : needed.end);
    }
    const std::int32_t from = turns_[turn].joinedRows;
    const std::int32_t to = turns_[turn].joinedRows = std::max(reach, from);
    return section_->upwards ? Range{height - to, height - from} : Range{from, to};
}

bool StripBuilder::findTasks(std::int32_t strip) {
    const auto [begin, end] = section_->turns;
    for (std::int32_t turn = begin; turn < end; ++turn) {
        needed_[layerAt(turn).outputs[0]] = {};
    }
    for (std::int32_t turn = end - 1; turn >= begin; --turn) {
        const Layer& layer = layerAt(turn);
        const LayerChoice choice = recipe_->choices[order_[turn]];
        Task& now = task(strip, turn);
        now.needed = needed_[layer.outputs[0]];
        if (turns_[turn].joined) {
            now.share = takeShare(strip, turn, now.needed);
            now.needed = now.needed.hull(now.share);
        }
        now.fresh = now.needed;
        if (strip > 0 && choice.halo != Halo::Recomputed && !turns_[turn].joined &&
            !turns_[turn].insideGroups) {
            const Range left = task(strip - 1, turn).needed.shared(now.needed);
            if (!left.empty() && (left.begin == now.needed.begin || left.end == now.needed.end)) {
                now.kept = left;
                now.fresh = left.begin == now.needed.begin ? Range{left.end, now.needed.end}
                                                           : Range{now.needed.begin, left.begin};
            }
        }
        if (now.fresh.empty()) {
            continue;
        }
        const std::optional<StripRows> rows = rowsOfStrip(network_, layer, now.fresh, choice.pads);
        if (!rows) {
            return false;
        }
        now.rows = *rows;
        for (const Layer::Input& input : layer.inputs) {
            if (!input.byRows && madeInSection(input.tensor)) {
                return false;
            }
            needed_[input.tensor] = needed_[input.tensor].hull(rows->read);
        }
    }
    return true;
}

void StripBuilder::sliceInputs() {
    for (std::int32_t strip = 0; strip < strips_; ++strip) {
        for (std::int32_t turn = section_->turns.begin; turn < section_->turns.end; ++turn) {
            const Range read = task(strip, turn).rows.read;
            maker_.context = {order_[turn], strip};
            for (const Layer::Input& input : layerAt(turn).inputs) {
                if (input.byRows && !read.empty() && !madeInSection(input.tensor) &&
                    maker_.sliceIsView(current_[input.tensor], read)) {
                    maker_.slice(current_[input.tensor], read);
                }
            }
        }
    }
}

void StripBuilder::addLayer(std::int32_t strip, std::int32_t turn) {
    const Layer& layer = layerAt(turn);
    const Task& now = task(strip, turn);
    maker_.context = {order_[turn], strip};
    PieceIndex made;
    if (strips_ == 1 || !now.fresh.empty()) {
        inputs_.clear();
        for (const Layer::Input& input : layer.inputs) {
            const PieceIndex whole = current_[input.tensor];
            inputs_.push_back(input.byRows ? maker_.slice(whole, now.rows.read) : whole);
        }
        const Range channels{0, !layer.kind ? 0 : network_.images[layer.outputs[0]].channels};
        made =
            turns_[turn].grouped > 1 ? addGroups(strip, turn) : maker_.compute(inputs_, now.rows, channels);
    }
    const std::int32_t last = turn + turns_[turn].grouped - 1;
    maker_.context.layer = order_[last];
    if (strips_ > 1) {
        return handOn(strip, last, made);
    }
    for (const TensorIndex output : layerAt(last).outputs) {
        current_[output] = maker_.slice(made, {0, network_.images[output].height});
        graph_.pieces[current_[output]].isOriginal = true;
        ++made;
    }
}

PieceIndex StripBuilder::addGroups(std::int32_t strip, std::int32_t turn) {
    const std::int32_t groups = recipe_->choices[order_[turn]].groups;
    const std::int32_t channels = network_.images[layerAt(turn).outputs[0]].channels;
    const StripRows& first = task(strip, turn).rows;
    const PieceIndex input = first.border == StripRows::Padded ? maker_.pad(inputs_[0], first) : inputs_[0];
    inputs_.clear();
    for (std::int32_t group = 0; group < groups; ++group) {
        PieceIndex piece = input;
        for (std::int32_t at = turn; at < turn + turns_[turn].grouped; ++at) {
            const StripRows& rows = task(strip, at).rows;
            maker_.context.layer = order_[at];
            piece = at == turn ? piece : maker_.slice(piece, rows.read);
            piece = maker_.compute({&piece, 1}, rows,
                                   {channels * group / groups, channels * (group + 1) / groups});
        }
        inputs_.push_back(piece);
    }
    return maker_.joinChannels(inputs_);
}

/// Takes all slices of a layer's result at once, so that the rows which nobody needs are free at once.
void StripBuilder::handOn(std::int32_t strip, std::int32_t turn, PieceIndex made) {
    const Task& now = task(strip, turn);
    if (now.needed.empty()) {
        return;
    }
    const PieceIndex halo = turns_[turn].halo;
    if (now.fresh.empty()) {
        made = halo;
    } else if (!now.kept.empty()) {
        const PieceIndex fresh = maker_.slice(made, now.fresh);
        made = maker_.joinRows(
            now.kept.begin < now.fresh.begin ? std::array{halo, fresh} : std::array{fresh, halo}, halo);
    }
    const TensorIndex tensor = layerAt(turn).outputs[0];
    current_[tensor] = made;
    if (!now.share.empty()) {
        // In its place in the joined tensor, the piece would overwrite rows that an earlier strip has
        // finished.
        const Range rows = graph_.pieces[made].rows;
        const bool intrudes = !shares_[turn].empty() &&
                              (section_->upwards ? rows.end > now.share.end : rows.begin < now.share.begin);
        shares_[turn].push_back(intrudes ? maker_.sliceAsCopy(made, now.share)
                                         : maker_.slice(made, now.share));
    }
    for (const LayerIndex reader : network_.images[tensor].readers) {
        const Range read =
            turnOf_[reader] < section_->turns.end ? task(strip, turnOf_[reader]).rows.read : Range{};
        if (!read.empty() && maker_.sliceIsView(made, read)) {
            maker_.slice(made, read);
        }
    }
    if (const Range kept = strip + 1 < strips_ ? task(strip + 1, turn).kept : Range{}; !kept.empty()) {
        const bool copies = recipe_->choices[order_[turn]].halo == Halo::KeptAsCopy;
        turns_[turn].halo = copies ? maker_.sliceAsCopy(made, kept) : maker_.slice(made, kept);
    }
}

void StripBuilder::joinStrips() {
    for (std::int32_t turn = section_->turns.begin; turn < section_->turns.end; ++turn) {
        if (turns_[turn].joined) {
            if (section_->upwards) {
                std::ranges::reverse(shares_[turn]);
            }
            maker_.context = {order_[turn], strips_};
            const PieceIndex whole = current_[layerAt(turn).outputs[0]] = maker_.joinRows(shares_[turn]);
            graph_.pieces[whole].isOriginal = true;
        }
    }
}

}  // namespace arenascope::tiling
