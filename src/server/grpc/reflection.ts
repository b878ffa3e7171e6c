import type { PackageDefinition } from '@grpc/proto-loader';
import { ReflectionService } from '@grpc/reflection';
import descriptor, { type IFileDescriptorProto } from 'protobufjs/ext/descriptor/index.js';

/**
 * Reflection that Go's tools accept. protobufjs describes files without their imports and names the entries of a
 * map in its own way, and grpcurl refuses both.
 */
export function reflect(packages: PackageDefinition): ReflectionService {
  const types = Object.values(packages).filter((definition) => 'fileDescriptorProtos' in definition);
  const encoded = types[0]?.fileDescriptorProtos as Buffer[];
  const files = encoded.map((bytes) => descriptor.FileDescriptorProto.decode(bytes) as IFileDescriptorProto);
  for (const file of files) {
    file.dependency = files.filter((other) => other !== file && refersTo(file, other)).map(({ name }) => name);
    nameMapEntries(file);
  }
  const fileDescriptorProtos = files.map((file) => descriptor.FileDescriptorProto.encode(file).finish());
  return new ReflectionService({ all: { fileDescriptorProtos } } as unknown as PackageDefinition);
}

function refersTo(file: IFileDescriptorProto, other: IFileDescriptorProto): boolean {
  const fields = (file.messageType ?? []).flatMap((message) => message.field ?? []);
  const methods = (file.service ?? []).flatMap((service) => service.method ?? []);
  const names = [...fields.map((field) => field.typeName), ...methods.map((method) => method.inputType)];
  return names.some((name) => name?.replace(/^\./, '').startsWith(`${other.package}.`));
}

function nameMapEntries(file: IFileDescriptorProto): void {
  for (const message of file.messageType ?? []) {
    for (const entry of message.nestedType ?? []) {
      const field = message.field?.find(({ typeName }) => typeName === entry.name);
      if (!field || !entry.options?.mapEntry || entry.name?.endsWith('Entry')) continue;
      entry.name += 'Entry';
      field.typeName = entry.name;
    }
  }
}
