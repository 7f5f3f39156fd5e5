#include "core/base/bytes.h"

#include "tests/support/test_main.h"

namespace arenascope::testing {

class BytesTest : public QObject {
    Q_OBJECT

private slots:
    void readsSizesAsPeopleTypeThem() {
        for (const char* text : {"262144", "256k", "256K", "256 KiB", " 256kib ", "0x40000", "0.25M",
                                 "262,144", "262_144", "262144 B", "262144 bytes"}) {
            QCOMPARE(parseSize(text), 262144_B);
        }
        QCOMPARE(parseSize("0.5MB"), 500000_B);
        QCOMPARE(parseSize("48 kB"), 48000_B);
    }

    void refusesWhatIsNoSize() {
        for (const char* text :
             {"", "KiB", "-1", "12 parsecs", "1e400", "99999999999T", "1.5", "nan", "0,5MB"}) {
            VERIFY_CONTAINS(errorOf([&] { parseSize(text); }), QString("'%1'").arg(text));
        }
    }

    void printsSizes() {
        QCOMPARE(roundedSize(320_B), "320 B");
        QCOMPARE(roundedSize(Bytes(-1536)), "-1.5 KiB");
        QCOMPARE(exactSize(49152_B), "49,152 bytes (48.0 KiB)");
        QCOMPARE(exactSize(12_B), "12 bytes");
    }
};

const Suite<BytesTest> bytesTest;

}  // namespace arenascope::testing

#include "bytes_test.moc"
