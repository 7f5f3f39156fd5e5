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
        static const QString options = ir + "|core/(devices|planning/options)/|core/planning/problem\\.h";
        static const QString plans =
            options + "|core/planning/(checking/|budget/|instructions/)?[a-z_]+\\.(h|inc)";
        static const QString planning = ir + "|core/(tables|model_file|devices|simplify|planning)/";
        static const QString workflows = planning + "|core/(kernels|execution|formats|rewrite|workflows)/";
        static const QString core = "arenascope/|core/(?!api/)";
        static const std::vector<std::pair<QString, QString>> layers{
            {"include/", "arenascope/"},
            {"core/base/", base},
            {"core/tables/", base + "|core/tables/"},
            {"core/ir/", ir},
            {"core/model_file/", ir + "|core/model_file/"},
            {"core/devices/", base + "|core/(tables|devices)/"},
            {"core/kernels/", ir + "|core/kernels/"},
            {"core/simplify/", ir + "|core/(model_file|kernels|simplify)/"},
            {"core/planning/planners/", base + "|core/planning/(problem\\.h|planners/)"},
            {"core/planning/options/", options},
            {"core/planning/streaming/", plans + "|core/(kernels|planning/streaming)/"},
            {"core/planning/runtimes/",
             plans + "|core/(model_file|kernels|simplify|planning/(streaming|runtimes))/"},
            {"core/planning/analysis/", plans + "|core/planning/analysis/"},
            {"core/planning/search/", planning},
            {"core/planning/firmware/", planning},
            {"core/planning/", plans},
            {"core/execution/", planning + "|core/(kernels|execution)/"},
            {"core/formats/", planning + "|core/(formats/|kernels/portable/)"},
            {"core/rewrite/", planning + "|core/(execution|rewrite)/"},
            {"core/workflows/", workflows},
            {"core/reports/", workflows + "|core/reports/"},
            {"core/compile/", workflows + "|core/(reports|compile)/"},
            {"core/api/", "arenascope/|core/"},
            {"app/widgets/", base + "|app/widgets/"},
            {"app/document/", core + "|app/(widgets|document)/"},
            {"app/views/", core + "|app/(widgets|document|views)/"},
            {"app/reports/", core + "|app/(widgets|document|views|reports)/"},
            {"app/frame/", core + "|app/(widgets|document|views|frame)/"},
            {"app/panels/", core + "|app/(widgets|document|views|reports|frame|panels)/"},
            {"app/lessons/", core + "|app/(?!window/|commands/)"},
            {"app/window/", core + "|app/(?!commands/)"},
            {"app/", core + "|app/"}};
        const auto layer =
            std::ranges::find_if(layers, [&](const auto& row) { return file.startsWith(row.first); });
        static const QRegularExpression posix(
            R"(^<(sys/|boost/process|(unistd|fcntl|malloc|iconv|poll|spawn)\.h|csignal))");
        if (header.contains(posix)) {
            return file.startsWith("core/base/system/");
        }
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
        QVERIFY(!mayInclude("app/commands/progress.cpp", "<unistd.h>"));
        QVERIFY(!mayInclude("app/lessons/lesson.cpp", "\"app/window/workbench.h\""));
        QVERIFY(!mayInclude("app/widgets/theme.h", "\"core/planning/buffer.h\""));
    }

    void onlyARuntimesOwnFolderAsksWhichItIs() {
        const QRegularExpression question(
            R"(([=!]= |case )(Runtime|Cpu|KernelLibrary|Malloc|Sdk)::(?!Host|Reference|Upstream))");
        const QRegularExpression ownFolder(
            "^core/(devices/|planning/runtimes/[a-z_]+/|planning/(streaming|instructions)/|planning/checking/"
            "overlap_rules)");
        const QDir root(sourcePath("").c_str());
        QStringList asking;
        for (const char* folder : {"core", "app"}) {
            for (QDirIterator files(root.filePath(folder), QDir::Files, QDirIterator::Subdirectories);
                 files.hasNext();) {
                const QString file = root.relativeFilePath(files.next());
                if (QString::fromStdString(readFile(files.filePath().toStdString())).contains(question)) {
                    asking << file;
                }
            }
        }
        QVERIFY(asking.contains("core/devices/device.cpp"));
        asking.removeIf([&](const QString& file) { return file.contains(ownFolder); });
        QVERIFY2(asking.isEmpty(), qPrintable(asking.join('\n')));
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
