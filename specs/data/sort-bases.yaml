bases:
  sort-order:
    evidence: documented
    statement: A sort puts the greatest score first, and keeps equal scores in the order in which they came.
    source: 排序组合（ISASI）/Sort32.md and MrgSort.md; 排序操作/Sort.md and TopK.md
  sort-nan-first:
    evidence: assumed
    targets: [a2]
    statement: In a sort every NaN comes before +inf, and all NaNs are equal.
    source: >-
      TopK.md puts NaN first in both directions, and TopK is made of Sort32 and MrgSort. No page speaks of a NaN's sign
      or payload.
    alternatives:
      by-bits: NaNs are ordered by their bits, so a negative one comes last
    probed_by: [Sort32]
  sort-zeros-equal:
    evidence: assumed
    targets: [a2]
    statement: In a sort -0 equals +0, so they keep the order in which they came.
    source: No page says.
    alternatives:
      signed: +0 comes before -0
    probed_by: [Sort32]
  merge-stops-at-once:
    evidence: assumed
    targets: [a2]
    statement: With ifExhaustedSuspension, the last pair that a merge takes is the first that ends its list.
    source: >-
      MrgSort.md says that it stops when a list runs out, and not how soon. The example in GetMrgSortResult.md prints
      a whole merge.
    otherwise: it takes a few more pairs from the other lists
    probed_by: [GetMrgSortResult]
