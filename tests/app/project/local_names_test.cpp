#include <QDirIterator>
#include <QRegularExpression>

#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// A folder is compiled as one unit, so a file's own function would silently stand in for a shared one of
/// that name in the files after it.
class LocalNamesTest : public QObject {
    Q_OBJECT

    static QSet<QString> functionsIn(const QString& code) {
        static const QRegularExpression function(R"(^[A-Za-z\[][^=(\n]*?[ &*](\w+)\()",
                                                 QRegularExpression::MultilineOption);
        QSet<QString> names;
        for (const QRegularExpressionMatch& match : function.globalMatch(code)) {
            names << match.captured(1);
        }
        return names;
    }

    static QString codeIn(const QString& pattern) {
        QString code;
        for (const char* folder : {"core", "app"}) {
            for (QDirIterator files(sourcePath(folder).c_str(), {pattern}, QDir::Files,
                                    QDirIterator::Subdirectories);
                 files.hasNext();) {
                code += QString::fromStdString(readFile(files.next().toStdString()));
            }
        }
        return code;
    }

private slots:
    void noLocalFunctionHidesASharedOne() {
        const QRegularExpression unnamed("\nnamespace {\n.*?\n}  // namespace\n",
                                         QRegularExpression::DotMatchesEverythingOption);
        QSet<QString> local;
        for (const QRegularExpressionMatch& match : unnamed.globalMatch(codeIn("*.cpp"))) {
            local += functionsIn(match.captured());
        }
        const QSet<QString> shared = functionsIn(codeIn("*.h"));
        QVERIFY(local.size() > 100 && shared.contains("writeFile"));
        local.remove("namesOf");  // Found by its argument's type, wherever it stands.
        VERIFY_NO((local & shared).values().join(", "));
    }
};

const Suite<LocalNamesTest> localNamesTest;

}  // namespace arenascope::testing

#include "local_names_test.moc"
