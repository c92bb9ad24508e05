# shellcheck shell=bash disable=SC2154
# odesat-run --compare and --report, on a program whose pairs are known.
quietly cc "$programs/compared.c" -o "$work/compared" -lode -lm
crashing=$(faulty_stock crashing)
for part in Profile Accuracy Endings Files; do
  check "--compare: ${part,}" python3 "$programs/check_compare.py" "$build/bin/odesat-run" "$work/compared" "$crashing" $part
done
