#include "core/planning/runtimes/onert/use_counting.h"

#include "tests/support/test_main.h"

namespace arenascope::testing {

class UseCountingTest : public QObject {
    Q_OBJECT

    static constexpr BufferId a{0};
    static constexpr BufferId b{1};
    static constexpr BufferId c{2};

    static std::string textOf(const onert::UseCounting& counting) {
        std::string text;
        Arena arena;
        counting.addEventsTo(arena);
        for (const auto& [kind, buffer] : arena.events) {
            text += {kind == Event<BufferId>::Claim ? '+' : '-', static_cast<char>('a' + buffer.value), ' '};
        }
        return text;
    }

private slots:
    void releasesAtTheLastUse() {
        QCOMPARE(textOf({.buffers = {a, b, c}, .turns = {{{b}, {a}}, {{c}, {b, a}}, {{}, {c}}}}),
                 "+a +b +c -b -a -c ");
    }

    void releasesWhatNobodyUsesLast() {
        const onert::UseCounting counting{.buffers = {a, b}, .turns = {{{a, b}, {}}, {{}, {b}}}};
        QCOMPARE(textOf(counting), "+a +b -b -a ");
        QCOMPARE(counting.unused(), std::vector{a});
    }

    void claimsOnlyAtTheFirstOfSeveralDefinitions() {
        QCOMPARE(textOf({.buffers = {a}, .turns = {{{a}, {}}, {{a}, {}}, {{}, {a}}}}), "+a -a ");
    }

    void ignoresTheBuffersOfOtherArenas() {
        QCOMPARE(textOf({.buffers = {b}, .turns = {{{b}, {a}}, {{c}, {b}}}}), "+b -b ");
    }

    void countsAliasesOnTheirSource() {
        QCOMPARE(textOf({.buffers = {a, b, c},
                         .turns = {{{a}, {}}, {{b}, {a}}, {{c}, {b}}, {{}, {c}}},
                         .sources = {{b, a}}}),
                 "+a +c -a -c ");
    }

    void keepsAVariableFromBeforeTheFirstTurnForEver() {
        QCOMPARE(textOf({.buffers = {a, b, c}, .turns = {{{b}, {}}, {{c}, {a, b}, {a}}, {{}, {c}}}}),
                 "+a +b +c -b -c ");
    }
};

const Suite<UseCountingTest> useCountingTest;

}  // namespace arenascope::testing

#include "use_counting_test.moc"
