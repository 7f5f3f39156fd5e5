#include <QDirIterator>
#include <QRegularExpression>

#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class LayeringTest : public QObject {
    Q_OBJECT

    /// The table of docs/architecture.md. The first row that matches a file rules it.
    static bool mayInclude(const QString& file, const QString& header) {
        static const QString base = "arenascope/errors|core/base/";
        static const QString ir = base + "|core/ir/";
        static const QString plans = ir + "|core/planning/[a-z_]+\\.h";
        static const std::vector<std::pair<QString, QString>> layers{
            {"include/", "arenascope/"},
            {"core/base/", base},
            {"core/ir/", ir},
            {"core/kernels/", ir + "|core/kernels/"},
            {"core/planning/planners/", base + "|core/planning/(problem\\.h|planners/)"},
            {"core/planning/runtimes/", plans + "|core/planning/runtimes/"},
            {"core/planning/search/", ir + "|core/planning/"},
            {"core/planning/", plans},
            {"core/execution/", ir + "|core/(planning|kernels|execution)/"},
            {"core/formats/", ir + "|core/(planning|formats)/"},
            {"core/api/", "arenascope/|core/"},
            {"app/", "arenascope/|core/|app/"}};
        const auto layer =
            std::ranges::find_if(layers, [&](const auto& row) { return file.startsWith(row.first); });
        if (header.startsWith('<')) {
            return file.startsWith("app/") || !header.startsWith("<Q");
        }
        return layer != layers.end() && header.contains(QRegularExpression("^\"(" + layer->second + ")"));
    }

private slots:
    void theTableRefusesWrongIncludes() {
        QVERIFY(!mayInclude("core/kernels/pool.cpp", "\"core/planning/plan.h\""));
        QVERIFY(!mayInclude("core/planning/checker.cpp", "\"core/planning/planners/bump.h\""));
        QVERIFY(!mayInclude("core/planning/planners/bump.cpp", "\"core/ir/model.h\""));
        QVERIFY(!mayInclude("core/ir/model.h", "<QString>"));
    }

    void includesPointOnlyBackwards() {
        const QDir root(sourcePath("").c_str());
        const QRegularExpression include("^#include (\\S+)", QRegularExpression::MultilineOption);
        QStringList wrong;
        int checked = 0;
        for (const char* folder : {"include", "core", "app"}) {
            for (QDirIterator files(root.filePath(folder), {"*.h", "*.cpp"}, QDir::Files,
                                    QDirIterator::Subdirectories);
                 files.hasNext();) {
                const QString file = root.relativeFilePath(files.next());
                const QString text = QString::fromStdString(readFile(files.filePath().toStdString()));
                for (const QRegularExpressionMatch& match : include.globalMatch(text)) {
                    ++checked;
                    if (!mayInclude(file, match.captured(1))) {
                        wrong << file + " includes " + match.captured(1);
                    }
                }
            }
        }
        QVERIFY(checked > 500);
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
    }
};

const Suite<LayeringTest> layeringTest;

}  // namespace arenascope::testing

#include "layering_test.moc"
