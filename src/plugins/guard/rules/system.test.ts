import { expect, it } from 'vitest'
import { contextOf, lines, lossBy } from '../../../../test/support/guard-context.ts'
import { SYSTEM } from './system.ts'

it.each(lines`
  sudo mkfs -t xfs /dev/sdb1
  cat image.iso > /dev/disk2
  sudo wipefs -a /dev/sda
  diskutil eraseDisk APFS Empty disk2
  zfs destroy -r tank/data
  sudo chown -R me ~
  chmod -R 777 /*
  chmod -R 777 ..
  crontab -r
  sudo shutdown -h now
`)('stops %s', async (line) => {
  expect(await lossBy(SYSTEM, contextOf(line))).toBeDefined()
})

it.each(lines`
  mkfs.ext4 disk.img
  dd if=/dev/sda of=backup.img
  dd if=big of=/dev/null
  fdisk -l /dev/sda
  wipefs /dev/sda
  chmod -R u+w .
  chmod 700 ~
  sudo chown -R me ~/.npm
  crontab -l
`)('passes %s', async (line) => {
  expect(await lossBy(SYSTEM, contextOf(line))).toBeUndefined()
})
