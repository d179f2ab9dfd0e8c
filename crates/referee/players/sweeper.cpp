// Shoots every cell, column by column, until the last ship sinks.
#include <iostream>
#include <string>

int main() {
    int boards, rows, cols;
    for (std::cin >> boards; boards > 0 && std::cin >> rows >> cols; boards--) {
        int afloat = 0;
        for (int size = 1, count; size <= 5 && std::cin >> count; size++) afloat += count;
        for (int cell = 0; afloat > 0; cell++) {
            std::cout << cell % rows << ' ' << cell / rows << std::endl;
            std::string reply;
            if (!(std::cin >> reply)) return 1;
            afloat -= reply == "HUNDIDO";
        }
        std::cout << "FIN" << std::endl;
    }
}
