// A switch that only chooses a constant. Late in -O2, SimplifyCFG makes it a load from a table.
//
//   cfglens explain examples/switch.c --prepare sroa --options switch-to-lookup

int days_in(int month) {
    switch (month) {
    case 2:
        return 28;
    case 4:
    case 6:
    case 9:
    case 11:
        return 30;
    default:
        return 31;
    }
}
