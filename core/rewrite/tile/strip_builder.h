#pragma once

#include "core/rewrite/tile/piece_maker.h"
#include "core/rewrite/tile/recipe.h"

namespace arenascope::tiling {

/// Turns recipes into graphs. For each section it
/// 1. walks the layers backwards, once for each strip, to find the rows that the strip needs of each tensor;
/// 2. slices the section's inputs, so that they become free strip by strip;
/// 3. calls the layers for one strip after another;
/// 4. joins the strips of each tensor that is needed later.
class StripBuilder {
public:
    explicit StripBuilder(const Network& network);

    /// The graph of the layers in `turns`, with all the tensors that are alive meanwhile. It lasts until the
    /// next call. Null if the recipe cannot be carried out.
    StripGraph* build(const Recipe& recipe, Range turns);

    /// How many layers from `turn` on would share its channel groups, as far as `end`. 1 if it can have none.
    [[nodiscard]] std::int32_t groupedLayers(const Recipe& recipe, std::int32_t turn, std::int32_t end) const;

private:
    /// What one strip has to do for one layer.
    struct Task {
        Range needed;  ///< By the strip's other layers, and for the joined tensor.
        Range kept;    ///< Those of the needed rows that the strip before has left.
        Range fresh;   ///< The others.
        Range share;   ///< The strip's part of the joined tensor.
        StripRows rows;
    };

    /// What the section at hand knows of the layer in one turn.
    struct Turn {
        std::int32_t grouped = 1;   ///< The number of layers that run in its groups.
        bool insideGroups = false;  ///< Its output exists only group by group.
        bool joined = false;        ///< Its output is needed after the section.
        std::int32_t joinedRows = 0;
        PieceIndex halo;
    };

    void takeOrder(const Recipe& recipe);
    [[nodiscard]] const Layer& layerAt(std::int32_t turn) const;
    [[nodiscard]] bool madeInSection(TensorIndex tensor) const;
    Task& task(std::int32_t strip, std::int32_t turn);

    bool addSection(const Section& section);
    bool findWholeTasks();
    bool findTasks(std::int32_t strip);
    Range takeShare(std::int32_t strip, std::int32_t turn, Range needed);
    void sliceInputs();
    void addLayer(std::int32_t strip, std::int32_t turn);
    PieceIndex addGroups(std::int32_t strip, std::int32_t turn);
    void handOn(std::int32_t strip, std::int32_t turn, PieceIndex made);
    void joinStrips();

    const Network& network_;
    StripGraph graph_;
    PieceMaker maker_;
    const Recipe* recipe_ = nullptr;
    const Section* section_ = nullptr;
    std::int32_t strips_ = 1;

    std::vector<LayerIndex> order_;
    IndexedVector<LayerIndex, std::int32_t> turnOf_;
    std::vector<TensorIndex> headTensors_;
    IndexedVector<TensorIndex, Range> lifetimes_;  ///< From the turn that makes it to the last that reads it.

    std::vector<Task> tasks_;
    std::vector<Turn> turns_;
    IndexedVector<TensorIndex, Range> needed_;
    IndexedVector<TensorIndex, PieceIndex> current_;
    std::vector<std::vector<PieceIndex>> shares_;  ///< By turn.
    std::vector<PieceIndex> inputs_;
};

}  // namespace arenascope::tiling
