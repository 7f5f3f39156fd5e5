#include "core/ir/tile_names.h"

#include "tests/support/test_main.h"

namespace arenascope::testing {

class TileNamesTest : public QObject {
    Q_OBJECT

private slots:
    void aNameReadsBackAsItsPart() {
        const TilePart strip{"conv2", OperatorIndex(3), {{8, 15}}};
        QCOMPARE(strip.text(), "rows 8 to 15 of conv2");
        for (const TilePart& part :
             {strip, TilePart{"a of b (op 1)", OperatorIndex(7), {{0, 3}}, {{8, 15}}, true},
              TilePart{.layer = "weights", .channels = {{0, 7}}},
              TilePart{.layer = "input", .padded = true}}) {
            QCOMPARE(parseTileName(tileName(part)), part);
        }
    }

    void otherNamesAreNoParts() {
        for (const char* name : {"", "conv2", " of x", "rows of x", "rows 1 to of x", "rows -1 to 4 of x",
                                 "rows 1 to 99999999999 of x"}) {
            QVERIFY2(!parseTileName(name), name);
        }
    }

    void aPartOfAPartCountsFromTheFirstOriginal() {
        const TilePart inner{"whatever", OperatorIndex(40), {{2, 3}}};
        QCOMPARE(tileName(partOfPart("rows 8 to 15 of conv2 (op 3)", inner)),
                 "rows 10 to 11 of conv2 (op 3)");
    }

    void longNamesKeepTheirTellingEndAndWholeCharacters() {
        QCOMPARE(shortLayerName("functional_1/activation_2/Relu;functional_1/conv2d_1/BiasAdd"),
                 "activation_2/Relu");
        QCOMPARE(shortLayerName(std::string(20, 'a') + "ééé"), std::string(20, 'a') + "…");
    }
};

const Suite<TileNamesTest> tileNamesTest;

}  // namespace arenascope::testing

#include "tile_names_test.moc"
