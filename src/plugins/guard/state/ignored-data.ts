// Git ignores both what a build makes and what is too large or too private to commit.
import { basename, dirname, extname, relative } from 'node:path'
import { words } from '../../../core/text.ts'
import { entriesIn } from '../../../system/files.ts'
import { isJunk } from '../../../system/generated.ts'
import { isWithin, toPosix } from '../../../system/paths.ts'
import { ancestorsOf } from '../../../system/project.ts'
import type { GuardContext } from '../rule.ts'
import { holdsSecretValue } from '../rules/secret-files.ts'
import { statsOf } from './disk.ts'
import { isGenerated, isInOutput, isIrreplaceable } from './file-kinds.ts'
import { perCall } from './per-call.ts'

/** Recordings, photos and designs, documents, datasets, trained models, and databases. */
const DATA_TYPES = new Set(
  words(`
    wav flac mp3 m4a aac ogg opus aiff mp4 mov mkv avi webm mts pcap pcapng bag mcap edf
    jpg jpeg heic tif tiff raw dng cr2 cr3 nef arw psd kra xcf blend sketch fig
    doc docx odt xls xlsx ods ppt pptx ipynb eml mbox
    csv tsv jsonl ndjson parquet arrow feather avro orc h5 hdf5 nc npy npz pkl pickle mat rds rdata
    sav dta tfrecord dcm nii fits fasta fastq bam vcf geojson gpkg shp las
    pt pth ckpt safetensors gguf onnx keras joblib
    db db3 sqlite sqlite3 duckdb sql dump rdb aof ibd wt mdb mdf accdb bson realm kdbx`),
)
const DATABASE_FILE = /^(pg_version|ibdata\d+)$/
const COMPRESSED = /\.(gz|bz2|xz|zst|lz4|zip)$/

/** In these, a file of any type is data, unless it is code. */
const DATA_FOLDER =
  /(^|\/)\.?((\w+[-_]|pg)?data([-_]\w+)?|datasets?|corpus|raw|recordings?|uploads?|media|photos|attachments|backups?|dumps?|notes|drafts|annotations|labels|experiments|checkpoints|mlruns|wandb|volumes|storage(?!\/framework))(\/|$)/
const CODE = /\.([cm]?[jt]sx?|py|rb|go|rs|java|php|c|h|cpp|css|map)$|^\.git(keep|ignore)$/

const SETTINGS_TYPE = /\.(json5?|jsonc|ya?ml|toml|ini|cfg|conf|properties|xcconfig)$/
const SETTINGS_PATH = /(^|\/)\.?(app)?(conf|config|settings)[./]/
const LOCAL_NAME = /(^|[._-])(local|override|private)([._-]|$)|^wp-config\.php$/

/** What tests, caches and generators write, though its type is that of data. */
const MADE_PATH =
  /cache|(^|[/._-])(generated|gen|logs?|temp|build|dist|coverage)\/|(^|\/)(test|playwright|allure)[-_]?(results?|reports?|output)\/|cypress\/|out\/(production|test)\/|(^|\/|[._-])test(ing)?\.(db|sqlite3?)$|\.(generated|gen|log)\.|(^|\/)\.(vs|idea|metals|bloop)\//

/** A file that only a compiler, a bundler, a site generator or an installer leaves. */
const BUILD_SIGN =
  /^(CACHEDIR\.TAG|CMakeCache\.txt|build\.ninja|pyvenv\.cfg|conda-meta|site-packages|META-INF|Info\.plist|index\.html)$|\.(o|a|so|dylib|dll|pdb|class|jar|beam|wasm|dist-info|d\.ts|(js|css)\.map)$|(^(index|main|app|server)|\.(min|bundle|chunk))\.[cm]?js$/

/**
 * Whether no tool could make an ignored file again. `root` is the ignored folder around it, or else
 * the file itself.
 */
export function isIgnoredWork(
  file: string,
  root: string,
  top: string,
  context: GuardContext,
): boolean {
  const path = toPosix(relative(top, file)).toLowerCase()
  const isNamedAsOutput = isGenerated(file, top) || isInOutput(file, dirname(root))
  if (!isNamedAsOutput && isIrreplaceable(file)) return true
  const isKept = isNamedAsOutput
    ? isDataInOutput(path)
    : hasDataType(path) || isInDataFolder(path) || isLocalSettings(path, file)
  if (!isKept || MADE_PATH.test(path)) return false
  // A build copies media, fixtures and settings in among its own products.
  const folders = [...ancestorsOf(dirname(file))].filter((folder) => isWithin(folder, root))
  return !folders.some((folder) => isBuilt(context, folder)) && !!statsOf(file)?.size
}

function hasDataType(path: string): boolean {
  const name = basename(path).replace(COMPRESSED, '')
  return DATA_TYPES.has(extname(name).slice(1)) || DATABASE_FILE.test(name)
}

function isInDataFolder(path: string): boolean {
  return DATA_FOLDER.test(dirname(path)) && !CODE.test(basename(path))
}

/** `out` is also where people put results, and `data/vendor` is no package manager's. */
function isDataInOutput(path: string): boolean {
  if (!hasDataType(path)) return false
  const [first = '', ...rest] = path.split('/')
  return (first === 'out' || DATA_FOLDER.test(first)) && !rest.some(isJunk)
}

function isLocalSettings(path: string, file: string): boolean {
  if (LOCAL_NAME.test(basename(path))) return true
  return SETTINGS_TYPE.test(path) && (SETTINGS_PATH.test(path) || holdsSecretValue(file))
}

/** People upload and download all kinds of files, so a data folder is never taken for a build's. */
const isBuilt = perCall(
  (_, folder: string) =>
    !DATA_FOLDER.test(basename(folder).toLowerCase()) &&
    entriesIn(folder).some(({ name }) => BUILD_SIGN.test(name)),
)
