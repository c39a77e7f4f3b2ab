// Kernel seed
// width 32, 94 instructions, 18 sends, 109 registers, 0 bytes spilled
  (W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x4C0:uw {@1}
      sync.nop null {Compacted,@1}
      and (16|M0) r8.0<1>:d r1.0<16;16,1>:uw 3:d
      and (16|M16) r10.0<1>:d r2.0<16;16,1>:uw 3:d
      mad (16|M0) r12.0<1>:d r3.4<0;0>:d r1.0<8;1>:uw 0x4:uw
      mad (16|M16) r14.0<1>:d r3.4<0;0>:d r2.0<8;1>:uw 0x4:uw
      shl (16|M0) r16.0<1>:d r8.0<8;8,1>:d 2:d {Compacted,@4}
      shl (16|M16) r18.0<1>:d r10.0<8;8,1>:d 2:d {Compacted,@4}
  (W) and (8|M0) r20.0<1>:ud r0.2<0;1,0>:ud 0x7F000000:ud
      send.dc1 (16|M0) r24 r16 null 0x0 0x04205E00 {@3,$0}
      send.dc1 (16|M16) r26 r18 null 0x0 0x04205E00 {@2,$1}
  (W) cmp (1|M0) (gt)f0.0 null<1>:d r4.2<0;1,0>:w 0:d
      sync.nop null {Compacted,$0.dst}
      send.dc1 (16|M0) null r12 r24 0x80 0x04025EFE {$2}
      sync.nop null {Compacted,$1.dst}
      send.dc1 (16|M16) null r14 r26 0x80 0x04025EFE {$3}
  (W) send.dc0 (8|M0) r28 r0 null 0x0 0x0219E0FE {$4}
  (W) mov (1|M0) null<1>:ud r28.0<0;1,0>:d {$4.dst}
  (W) send.gtwy (1|M0) null r20 null 0x0 0x02000004 {@3,$5}
  (W) sync.bar null
  (W&~f0.0) jmpi L1360
      shl (16|M0) r32.0<1>:d r1.0<16;16,1>:uw 4:d
      shl (16|M16) r34.0<1>:d r2.0<16;16,1>:uw 4:d
  (W) mov (1|M0) r4.2<1>:d 0:d
      add (16|M0) r36.0<1>:d r3.0<0;1,0>:d r32.0<8;8,1>:d {Compacted,@3}
      add (16|M16) r38.0<1>:d r3.0<0;1,0>:d r34.0<8;8,1>:d {Compacted,@3}
      cmp (16|M0) (lt)f0.0 r40.0<1>:d r36.0<8;8,1>:ud r32.0<8;8,1>:ud {@2}
      cmp (16|M16) (lt)f0.0 r42.0<1>:d r38.0<8;8,1>:ud r34.0<8;8,1>:ud {@2}
      add (16|M0) r44.0<1>:d r3.1<0;1,0>:d -r40.0<8;8,1>:d {Compacted,@2}
      add (16|M16) r46.0<1>:d r3.1<0;1,0>:d -r42.0<8;8,1>:d {Compacted,@2}
L408:
      mov (8|M0) r48.0<2>:d r36.0<8;8,1>:d
      mov (8|M8) r50.0<2>:d r37.0<8;8,1>:d
      mov (8|M16) r52.0<2>:d r38.0<8;8,1>:d
      mov (8|M24) r54.0<2>:d r39.0<8;8,1>:d
      mov (8|M0) r48.1<2>:d r44.0<8;8,1>:d {@6}
      mov (8|M8) r50.1<2>:d r45.0<8;8,1>:d
      mov (8|M16) r52.1<2>:d r46.0<8;8,1>:d {@7}
      mov (8|M24) r54.1<2>:d r47.0<8;8,1>:d
  (W) mad (1|M0) r56.0<1>:d r3.4<0;0>:d r4.2<0;0>:d 0x4:uw
      send.dc1 (16|M0) r60 r48 null 0x0 0x08245EFF {@4,$6}
      send.dc1 (16|M16) r62 r52 null 0x0 0x08245EFF {@2,$7}
  (W) send.dc1 (1|M0) r64 r56 null 0x0 0x02106EFE {@1,$8}
  (W) mov (1|M0) r4.3<1>:f r64.0<0;1,0>:d {Compacted,$8.dst}
      cmp (16|M0) (gt)f0.0 null<1>:f r60.0<8;8,1>:f r4.3<0;1,0>:f {Compacted,@1,$6.dst}
      cmp (16|M16) (gt)f0.0 null<1>:f r62.0<8;8,1>:f r4.3<0;1,0>:f {$7.dst}
  (~f0.0) goto (32|M0) L840 L840
      mov (8|M0) r72.0<2>:d r3.2<0;1,0>:d {$9.src}
      mov (8|M8) r74.0<2>:d r3.2<0;1,0>:d {$10.src}
      mov (8|M16) r76.0<2>:d r3.2<0;1,0>:d {$11.src}
      mov (8|M24) r78.0<2>:d r3.2<0;1,0>:d {$12.src}
      mov (8|M0) r72.1<2>:d r3.3<0;1,0>:d
      mov (8|M8) r74.1<2>:d r3.3<0;1,0>:d
      mov (8|M16) r76.1<2>:d r3.3<0;1,0>:d
      mov (8|M24) r78.1<2>:d r3.3<0;1,0>:d
      send.dc1 (8|M0) null r72 null 0x0 0x040485FF {@4,$9}
      send.dc1 (8|M8) null r74 null 0x0 0x040485FF {@3,$10}
      send.dc1 (8|M16) null r76 null 0x0 0x040485FF {@2,$11}
      send.dc1 (8|M24) null r78 null 0x0 0x040485FF {@1,$12}
L840:
      join (32|M0) L856
L856:
      mov (8|M0) r80.0<2>:d r36.0<8;8,1>:d
      mov (8|M8) r82.0<2>:d r37.0<8;8,1>:d
      mov (8|M16) r84.0<2>:d r38.0<8;8,1>:d
      mov (8|M24) r86.0<2>:d r39.0<8;8,1>:d
      mov (8|M0) r80.1<2>:d r44.0<8;8,1>:d
      mov (8|M8) r82.1<2>:d r45.0<8;8,1>:d
      mov (8|M16) r84.1<2>:d r46.0<8;8,1>:d
      mov (8|M24) r86.1<2>:d r47.0<8;8,1>:d
  (W) lzd (1|M0) r4.3<1>:ud r4.2<0;1,0>:ud
      send.dc1 (16|M0) r88 r80 null 0x0 0x088450FF {@4,$13}
      send.dc1 (16|M16) r96 r84 null 0x0 0x088450FF {@2,$14}
  (W) mov (1|M0) r4.3<1>:f r4.3<0;1,0>:ud {Compacted,@1}
      mov (8|M0) r104.0<2>:d r36.0<8;8,1>:d {$15.src}
      mov (8|M8) r106.0<2>:d r37.0<8;8,1>:d
      mov (8|M16) r108.0<2>:d r38.0<8;8,1>:d {$0.src}
      mov (8|M24) r110.0<2>:d r39.0<8;8,1>:d
      mov (8|M0) r104.1<2>:d r44.0<8;8,1>:d
      mov (8|M8) r106.1<2>:d r45.0<8;8,1>:d
      mov (8|M16) r108.1<2>:d r46.0<8;8,1>:d
      mov (8|M24) r110.1<2>:d r47.0<8;8,1>:d
  (W) add (1|M0) r4.2<1>:d r4.2<0;1,0>:d 1:d {@7}
  (W) cmp (1|M0) (lt)f0.0 null<1>:d r4.2<0;1,0>:d r4.2<0;1,0>:w {@1}
      mad (16|M0) r112.0<1>:f r4.3<0;0>:f r94.0<8;1>:f r3.5<0>:f {$13.dst}
      mad (16|M16) r120.0<1>:f r4.3<0;0>:f r102.0<8;1>:f r3.5<0>:f {$14.dst}
      mad (16|M0) r114.0<1>:f r4.3<0;0>:f r92.0<8;1>:f r3.6<0>:f
      mad (16|M16) r122.0<1>:f r4.3<0;0>:f r100.0<8;1>:f r3.6<0>:f
      mad (16|M0) r116.0<1>:f r4.3<0;0>:f r90.0<8;1>:f r3.7<0>:f
      mad (16|M16) r124.0<1>:f r4.3<0;0>:f r98.0<8;1>:f r3.7<0>:f
      mad (16|M0) r118.0<1>:f r4.3<0;0>:f r88.0<8;1>:f r4.0<0>:f {Compacted}
      mad (16|M16) r126.0<1>:f r4.3<0;0>:f r96.0<8;1>:f r4.0<0>:f {Compacted}
      send.dc1 (16|M0) null r104 r112 0x200 0x080650FF {@2,$15}
      send.dc1 (16|M16) null r108 r120 0x200 0x080650FF {@1,$0}
  (W&f0.0) jmpi L408
L1360:
  (W) mov (8|M0) r127.0<1>:ud r0.0<8;8,1>:ud {$0.src}
  (W) send.ts (8|M0) null r127 null 0x0 0x02000010 {EOT,@1,$1}
